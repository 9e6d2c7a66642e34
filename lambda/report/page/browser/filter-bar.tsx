import type { VNode } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { capitalized, figure, namespaceOf, plural, type Report, SEVERITIES, unique } from '../../../model';
import { clusterLabel } from '../../summary/names';
import { isFiltering, type PageFilters, type Selection, STATES } from '../filters';
import { COVERAGE } from '../parts/labels';

type Choosable = Exclude<keyof PageFilters, 'q' | 'id'>;
/** Labels by value. */
type Choices = ReadonlyMap<string, string>;

/** A longer list is filled in when the reader comes to it. */
const DRAWN_AT_FIRST = 200;

const asTheyAre = (values: readonly string[]): Choices => new Map(values.map((value) => [value, value]));

const sorted = (values: (string | undefined)[]): Choices =>
  asTheyAre(unique(values.filter((value) => value !== undefined)).sort());

function choicesIn({ clusters, tiers = [] }: Report): Record<Choosable, Choices> {
  const findings = clusters.flatMap((cluster) => [...cluster.findings, ...cluster.resolved]);
  const labels = clusters.map((cluster) => [cluster.id, clusterLabel(cluster)] as const);
  return {
    severity: asTheyAre(SEVERITIES),
    state: asTheyAre(STATES),
    tier: asTheyAre(tiers),
    account: sorted(clusters.map(({ account }) => account)),
    region: sorted(clusters.map(({ region }) => region)),
    cluster: new Map(labels.sort(([, a], [, b]) => a.localeCompare(b))),
    status: new Map(Object.entries(COVERAGE)),
    owner: sorted(findings.map(({ owner }) => owner)),
    namespace: sorted(findings.map(({ object }) => namespaceOf(object))),
    rule: sorted([...findings, ...clusters.flatMap(({ skipped }) => skipped)].map(({ rule }) => rule)),
  };
}

interface ChoiceProps {
  name: string;
  choices: Choices;
  value?: string;
  onChange: (change: PageFilters) => void;
}

function Choice({ name, choices, value = '', onChange }: ChoiceProps): VNode {
  const [isFilled, setFilled] = useState(false);
  const options = useMemo(() => {
    const values = [...choices.keys()].slice(0, isFilled ? undefined : DRAWN_AT_FIRST);
    // A link from another run may choose what this one does not have.
    return unique(['', ...values, value]).map((choice) => (
      <option key={choice} value={choice}>
        {choices.get(choice) ?? (choice || 'All')}
      </option>
    ));
  }, [choices, isFilled, value]);
  return (
    <div class={value ? 'field chosen' : 'field'}>
      <label class="quiet small" for={`filter-${name}`}>
        {capitalized(name)}
      </label>
      <select
        id={`filter-${name}`}
        value={value}
        disabled={choices.size === 0 && !value}
        onFocus={() => setFilled(true)}
        onChange={({ currentTarget }) => onChange({ [name]: currentTarget.value })}
      >
        {options}
      </select>
    </div>
  );
}

interface FilterBarProps {
  report: Report;
  filters: PageFilters;
  selection: Selection;
  onChange: (change: PageFilters) => void;
}

export function FilterBar({ report, filters, selection, onChange }: FilterBarProps): VNode {
  const choices = useMemo(() => choicesIn(report), [report]);
  const search = useRef<HTMLInputElement>(null);
  const bar = useRef<HTMLDivElement>(null);
  const result = useRef<HTMLParagraphElement>(null);
  const isFiltered = isFiltering(filters);

  useLayoutEffect(() => {
    const onSlash = (event: KeyboardEvent): void => {
      if (event.key !== '/' || event.ctrlKey || event.metaKey || document.activeElement?.matches('input, select'))
        return;
      event.preventDefault();
      search.current?.focus();
    };
    addEventListener('keydown', onSlash);
    return () => removeEventListener('keydown', onSlash);
  }, []);

  // The styles keep whatever is scrolled to from landing under the part of this bar that stays in view.
  useLayoutEffect(() => {
    const measure = (): void => {
      const covered = Math.max(bar.current?.offsetHeight ?? 0, result.current?.offsetHeight ?? 0);
      document.documentElement.style.setProperty('--covered', `${covered}px`);
    };
    measure();
    addEventListener('resize', measure);
    return () => removeEventListener('resize', measure);
  }, [filters]);

  const chosen = (['q', ...Object.keys(choices)] as ('q' | Choosable)[]).flatMap((name) => {
    const value = filters[name];
    if (!value) return [];
    return {
      name,
      label: name === 'q' ? `Search: ${value}` : `${capitalized(name)}: ${choices[name].get(value) ?? value}`,
    };
  });
  const remove = (names: string[]): void => {
    onChange(Object.fromEntries(names.map((name) => [name, undefined])));
    // The button that was pressed is about to go. Focus on the search would raise a phone's keyboard.
    result.current?.focus({ preventScroll: true });
  };
  return (
    <div class="filter-bar" ref={bar}>
      <div class="filters row" role="search">
        <div class={filters.q ? 'field search chosen' : 'field search'}>
          <label class="quiet small" for="filter-q">
            Search
          </label>
          <input
            id="filter-q"
            ref={search}
            type="search"
            placeholder="Name or range ( / )"
            aria-keyshortcuts="/"
            value={filters.q ?? ''}
            onInput={({ currentTarget }) => onChange({ q: currentTarget.value })}
          />
        </div>
        {Object.entries(choices).map(([name, ofName]) => (
          <Choice key={name} name={name} choices={ofName} value={filters[name as Choosable]} onChange={onChange} />
        ))}
      </div>
      <p class="result row" ref={result} tabIndex={-1}>
        <span role="status">
          {isFiltered &&
            `Filtered: ${plural(selection.matches.size, 'finding')}, ` +
              `${figure(selection.clusters.length)} of ${plural(report.clusters.length, 'cluster')}`}
        </span>
        {chosen.map(({ name, label }) => (
          <button
            key={name}
            type="button"
            class="chip small"
            aria-label={`${label}. Remove this filter`}
            onClick={() => remove([name])}
          >
            {label} <span aria-hidden="true">×</span>
          </button>
        ))}
        {isFiltered && (
          <button type="button" class="small" onClick={() => remove(Object.keys(filters))}>
            Clear filters
          </button>
        )}
      </p>
    </div>
  );
}
