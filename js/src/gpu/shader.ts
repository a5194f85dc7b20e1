import type { Program, Table } from "../frame";

export class ShaderError extends Error {
  constructor(readonly detail: { shader: string; line: number | null; text: string; message: string }) {
    const { shader, line, text, message } = detail;
    super(line ? `${shader}, line ${line}: ${message}\n    ${text.trim()}` : `${shader}: ${message}`);
  }
}

/** A shader's text with its includes put in, each once, and the way back from a compiler's log to the author's line. */
export class Shader {
  readonly text: string;
  /** The sources that went into it. The compiler numbers them from 1. */
  readonly names: string[] = [];

  constructor(
    name: string,
    private program: Program,
    private sources: Table<string>,
    private edits: Table<string>,
  ) {
    this.text = program.header + this.expand(name);
  }

  /** The first of its sources that the user has replaced. */
  get edited(): string | undefined {
    return this.names.find((name) => name in this.edits);
  }

  locate(log: string): ShaderError | undefined {
    const [, source, line, message] = log.match(/ERROR: (\d+):(\d+): (.*)/) ?? [];
    const name = this.names[Number(source) - 1];
    return name ? this.error(name, Number(line), message) : undefined;
  }

  private lines(name: string): string[] {
    return (this.edits[name] ?? this.sources[name]).split(/\r\n?|\n/);
  }

  private error(shader: string, line: number, message: string): ShaderError {
    const lines = this.lines(shader);
    // Something left open is only noticed after the end.
    const last = Math.min(line, lines.findLastIndex((text) => text.trim()) + 1);
    return new ShaderError({ shader, line: last, text: lines[last - 1] ?? "", message });
  }

  private expand(name: string): string {
    const number = this.names.push(name);
    const lines = this.lines(name).map((line, index) => {
      if (/^\s*#version\b/.test(line)) return ""; // The header has it, and it must come first.
      const asked = line.match(/^\s*#include\s+"([^"]+)"/)?.[1];
      if (!asked) return line;
      const included = this.program.aliases[asked] ?? asked;
      if (!Object.hasOwn(this.sources, included))
        throw this.error(name, index + 1, `there is no "${asked}" to include`);
      return this.names.includes(included) ? "" : `${this.expand(included)}\n#line ${index + 2} ${number}`;
    });
    return `#line 1 ${number}\n${lines.join("\n")}`;
  }
}
