export const INSIGHT_TABLES = "";
