import { printable } from '../lambda/model';
import { yamlOf } from '../lambda/model/yaml';
import { jsonOf } from '../lambda/report/formats/json';

export type DataFormat = 'json' | 'yaml';

/** The same fields in either format. Neither lets a cluster's text act on a terminal. */
export function dataText(value: unknown, format: DataFormat): string {
  if (format === 'json') return `${jsonOf(value, 2)}\n`;
  return yamlOf(JSON.parse(JSON.stringify(value))).replace(/[^\n]+/g, printable);
}
