import { paintOf } from '../../lambda/report/formats/text';
import { type Io, screenWidth, wantsColour, withHintsAsCalled } from '../io';
import type { OneClusterOptions } from '../options';
import { dataText } from '../print-data';

export interface Screen {
  width: number;
  paint: ReturnType<typeof paintOf>;
}

/** Prints a result as JSON or YAML, or as the blocks of lines that `render` makes of it. */
export function print<Result>(
  result: Result,
  render: (result: Result, screen: Screen) => string[][],
  { format }: Pick<OneClusterOptions, 'format'>,
  io: Io,
): void {
  if (format !== 'text') {
    io.stdout.write(dataText(result, format));
    return;
  }
  const screen = { width: screenWidth(io), paint: paintOf(wantsColour(io)) };
  const blocks = render(result, screen).filter((lines) => lines.length > 0);
  io.stdout.write(withHintsAsCalled(`${blocks.map((lines) => lines.join('\n')).join('\n\n')}\n`, io));
}
