import { AjvJsonSchemaValidator } from "@modelcontextprotocol/sdk/validation/ajv";
import { BUILD } from "../../core/build.ts";

/** Constraint Monitor's name, so that the tool names in people's permissions and prompts keep working. */
export const IDENTITY = { name: "constraint-monitor", version: BUILD.version };

/** The SDK would set one up for each connection, though none of our tools needs it. */
export const jsonSchemaValidator: Pick<AjvJsonSchemaValidator, "getValidator"> = {
  getValidator: (schema) => new AjvJsonSchemaValidator().getValidator(schema),
};

/** The largest message, on every transport. */
export const MOST_BYTES = 10 * 1024 * 1024;
