export { happensIn } from "./requirements/outcomes.ts";
export { checkRequirements as standings } from "./requirements/table.ts";
