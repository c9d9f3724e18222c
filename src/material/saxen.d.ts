// The part of saxen that we use; it ships no types.
declare module "saxen" {
  export class Parser {
    on(event: "openTag", listener: (name: string, attributes: () => Record<string, string>) => void): void;
    on(event: "closeTag", listener: (name: string) => void): void;
    on(event: "text", listener: (text: string, decode: (text: string) => string) => void): void;
    write(xml: string): void;
    end(): void;
  }
}
