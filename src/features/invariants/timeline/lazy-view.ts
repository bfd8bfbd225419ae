import type { JsonObject } from "./json.ts";

/**
 * A frozen object whose fields are fetched one at a time, until something needs them all.
 * `fill` then puts them in the object that it is given, and freezes it.
 */
export function lazyView(field: (key: string) => unknown, fill: (target: JsonObject) => void): JsonObject {
  return new Proxy({}, new Lazy(field, fill));
}

class Lazy implements ProxyHandler<JsonObject> {
  private readonly field: (key: string) => unknown;
  private fill?: (target: JsonObject) => void;

  constructor(field: (key: string) => unknown, fill: (target: JsonObject) => void) {
    this.field = field;
    this.fill = fill;
  }

  get(target: JsonObject, key: string | symbol): unknown {
    const value = this.fill && typeof key === "string" ? this.field(key) : undefined;
    return value === undefined ? Reflect.get(target, key) : value;
  }

  has(target: JsonObject, key: string | symbol): boolean {
    return this.get(target, key) !== undefined;
  }

  private whole(target: JsonObject): JsonObject {
    this.fill?.(target);
    this.fill = undefined;
    return target;
  }

  static {
    const traps =
      "ownKeys getOwnPropertyDescriptor isExtensible preventExtensions set defineProperty deleteProperty setPrototypeOf";
    for (const trap of traps.split(" ")) {
      const forward = Reflect.get(Reflect, trap);
      Reflect.set(Lazy.prototype, trap, function (this: Lazy, target: JsonObject, key: unknown, value: unknown) {
        return forward(this.whole(target), key, value);
      });
    }
  }
}
