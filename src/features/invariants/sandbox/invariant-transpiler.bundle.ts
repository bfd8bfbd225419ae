import { transform } from "sucrase";

/** An ES module, in JavaScript or TypeScript, as the body of a CommonJS one. Lines keep their numbers. */
export function transpile(text: string): string {
  return transform(text, { transforms: ["typescript", "imports"], disableESTransforms: true }).code;
}
