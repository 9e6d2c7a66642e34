const SHELLS = /(^|\/)(ba|da|a|z)?sh$/;

/** Splits a script into words, closely enough to find flags: quotes are removed, and nothing is expanded. */
export function scriptWords(script: string): string[] {
  const words = script.replace(/\\\r?\n/g, ' ').match(/(?:"[^"]*"|'[^']*'|[^\s"';&|<>#]|(?<=[^\s;&|<>])#)+|#.*/g) ?? [];
  return words.filter((word) => !word.startsWith('#')).map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'));
}

/** A container's command line as words, with the script of `sh -c` opened up. */
export function commandWords(argv: readonly string[]): string[] {
  const shell = argv.findIndex((word) => SHELLS.test(word));
  const option = shell < 0 ? -1 : argv.findIndex((word, index) => index > shell && /^-[a-z]*c[a-z]*$/.test(word));
  return option < 0 ? [...argv] : [...argv.slice(0, option + 1), ...argv.slice(option + 1).flatMap(scriptWords)];
}

/** Every value of a flag, given as `--name=value` or `--name value`. A switch takes no separate value. */
export function flagValues(words: readonly string[], name: string, kind: 'value' | 'switch' = 'value'): string[] {
  return words.flatMap((word, index) => {
    const [, given, value] = /^--([\w-]+)(?:=(.*))?$/s.exec(word) ?? [];
    // Kubernetes' components accept underscores for dashes.
    if (given?.replaceAll('_', '-') !== name) return [];
    return value ?? (kind === 'switch' ? 'true' : (words[index + 1] ?? []));
  });
}
