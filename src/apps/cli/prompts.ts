import { cancel, isCancel, text } from "@clack/prompts";
import { messageOf } from "../../core/errors.ts";

export function giveUp(message = "Nothing was changed."): never {
  cancel(message);
  process.exit(130);
}

export async function answer<Value>(question: Promise<Value>, ifCancelled?: string): Promise<Exclude<Value, symbol>> {
  const value = await question;
  return isCancel(value) ? giveUp(ifCancelled) : (value as Exclude<Value, symbol>);
}

export function askText(message: string, placeholder: string, check?: (typed: string) => unknown): Promise<string> {
  const validate = (typed = "") => {
    try {
      if (!typed.trim()) return "This can't be empty.";
      check?.(typed);
      return undefined;
    } catch (error) {
      return messageOf(error);
    }
  };
  return answer(text({ message, placeholder, validate }));
}
