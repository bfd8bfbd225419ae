import type { Fields } from "./json.ts";

/**
 * A frozen object whose fields are fetched one at a time, until something needs them all.
 * `fill` then puts them in the object that it is given, and freezes it.
 */
export function lazyView(field: (key: string) => unknown, fill: (target: Fields) => void): Fields {
  return new Proxy({}, new Lazy(field, fill));
}

class Lazy implements ProxyHandler<Fields> {
  private readonly field: (key: string) => unknown;
  private fill?: (target: Fields) => void;

  constructor(field: (key: string) => unknown, fill: (target: Fields) => void) {
    this.field = field;
    this.fill = fill;
  }

  get(target: Fields, key: string | symbol): unknown {
    const value = this.fill && typeof key === "string" ? this.field(key) : undefined;
    return value === undefined ? Reflect.get(target, key) : value;
  }

  has(target: Fields, key: string | symbol): boolean {
    return this.get(target, key) !== undefined;
  }

  private whole(target: Fields): Fields {
    this.fill?.(target);
    this.fill = undefined;
    return target;
  }

  static {
    const traps =
      "ownKeys getOwnPropertyDescriptor isExtensible preventExtensions set defineProperty deleteProperty setPrototypeOf";
    for (const trap of traps.split(" ")) {
      const forward = Reflect.get(Reflect, trap);
      Reflect.set(Lazy.prototype, trap, function (this: Lazy, target: Fields, key: unknown, value: unknown) {
        return forward(this.whole(target), key, value);
      });
    }
  }
}
