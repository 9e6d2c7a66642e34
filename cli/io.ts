import type { Readable, Writable } from 'node:stream';
import { printable } from '../lambda/model';
import type { Isolation } from '../lambda/run/isolation/worker';

type Terminal = Writable & { isTTY?: boolean; columns?: number };

/** All that a command knows of the process around it. */
export interface Io {
  stdin: Readable;
  stdout: Terminal;
  stderr: Terminal;
  env: NodeJS.ProcessEnv;
  now: () => Date;
  /** The way to audit a fleet's clusters apart from this process, within so much memory or else a default. */
  isolation: (memoryMb?: number) => Promise<Isolation>;
  exitCode: ExitCode;
  /** It was started as `kubectl svcaudit`. */
  isKubectlPlugin?: boolean;
}

export const EXIT = { clean: 0, findings: 1, badInput: 2, incomplete: 3, failure: 4 } as const;
export type ExitCode = (typeof EXIT)[keyof typeof EXIT];

const MAX_WIDTH = 100;

export const screenWidth = ({ stdout }: Io): number => Math.min(stdout.columns || MAX_WIDTH, MAX_WIDTH);

export const programName = ({ isKubectlPlugin }: Pick<Io, 'isKubectlPlugin'>): string =>
  isKubectlPlugin ? 'kubectl svcaudit' : 'svcaudit';

/** A hint quotes a command, or gives it a line of its own. */
const HINTED_COMMAND = /(?<="|^ +)svcaudit(?= [a-z])/gm;

/** Words the hints in a text as the user calls the program. Stored reports keep the plain name. */
export const withHintsAsCalled = (text: string, io: Pick<Io, 'isKubectlPlugin'>): string =>
  io.isKubectlPlugin ? text.replace(HINTED_COMMAND, programName(io)) : text;

export const printError = (io: Pick<Io, 'stderr' | 'isKubectlPlugin'>, message: string): void =>
  void io.stderr.write(`svcaudit: ${withHintsAsCalled(printable(message), io)}\n`);

/** Says what could not be read, and sets the exit status for that. */
export function reportIncomplete(io: Io, message: string): void {
  printError(io, message);
  io.exitCode = EXIT.incomplete;
}

export function wantsColour({ stdout, env }: Io): boolean {
  if (env.NO_COLOR) return false;
  if (env.FORCE_COLOR) return env.FORCE_COLOR !== '0';
  return stdout.isTTY === true && env.TERM !== 'dumb';
}
