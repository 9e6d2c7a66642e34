import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { renderHtml } from '../../lambda/report/page';
import { cluster, failed, night, reportOf } from '../support/audits';
import { afterDropping, withRuleOff } from '../support/page-fleet';
import { eventfulReport, hostileReport, MARKUP } from '../support/page-reports';
import { PROJECT_ROOT, run } from './support';
import {
  axeViolations,
  inOneLine,
  isWiderThanWindow,
  openEverything,
  type PageLab,
  PHONE,
  startPageLab,
} from './support/page';

let lab: PageLab;
let eventful: string;

beforeAll(async () => {
  lab = await startPageLab();
  eventful = lab.save(renderHtml(eventfulReport()));
});
afterEach(async () => expect(await lab.closePages()).toEqual([]));
afterAll(() => lab.stop());

describe('the first screen', () => {
  it.each([true, false])(
    'has the verdict, the news, the omissions and the trend; scripts: %s',
    async (javaScriptEnabled) => {
      const page = await lab.open(eventful, { javaScriptEnabled }, '#findings');
      const expected = {
        h1: /^1 critical, 1 high, 1 medium in 3 of 6 clusters[^]*2 clusters not read/,
        '[aria-labelledby=news-title]': /default\/kubernetes in shop[^]*worse than before[^]*Resolved\s+shop\/mended/,
        '[aria-labelledby=coverage-title]': /777788889999[^]*batch .* could not be read[^]*ml .* refused[^]*newborn/,
        '.trend': /last 30 runs/i,
      };
      for (const [selector, text] of Object.entries(expected)) {
        expect(await page.innerText(selector)).toMatch(text);
        const box = await page.locator(selector).boundingBox();
        expect(box && box.y + box.height).toBeLessThan(800);
      }
      expect(await page.locator('.trend g').count()).toBe(30);
      expect(await page.locator('.trend svg .doubt').count()).toBe(4);
    },
  );

  it('leads to a fix without scripts', async () => {
    const page = await lab.open(`${eventful}#finding=jobs%2Fqueue`, { javaScriptEnabled: false }, '#findings');
    await page.click('.finding:target > summary');
    expect(await page.innerText('.finding:target pre')).toBe('kubectl -n jobs edit service queue');
    expect(await page.locator('button').count()).toBe(0);
  });
});

describe('what was not seen', () => {
  it('has a sign of its own in the map', async () => {
    const page = await lab.open(eventful);
    const rows = await page.locator('.map tbody tr').allInnerTexts();
    expect(rows.map((row) => inOneLine(row.replace(/\n\d{12}[^\t\n]*/, '')))).toEqual([
      'shop S1 H14 C1 ·',
      'batch Not read H1? ? ? ?',
      'edge · · · M1',
      'ml Partly read · · · ?',
      'newborn Not audited ? ? ? ?',
      'quiet 1 held back · · · ·',
      'retired Left the fleet – – – –',
    ]);
  });

  it("stays on the map under a rule's filter", async () => {
    const page = await lab.open(`${eventful}#rule=service-range-overlap`);
    expect(await page.locator('.map tbody tr:has(.unchecked) th a').allInnerTexts()).toEqual([
      'batch',
      'ml',
      'newborn',
    ]);
  });

  it.each([
    ['a dropped cluster', afterDropping, /lost .* is no longer audited/, '1 cluster dropped on 2027-01-02'],
    ['a rule that is off', withRuleOff, /switched off: selector-matches-no-pods/, '1 rule switched off on 2027-01-01'],
  ])('includes %s, which the trend marks', async (_, make, omission, legend) => {
    const page = await lab.open(lab.save(renderHtml(make())));
    expect(await page.innerText('[aria-labelledby=coverage-title]')).toMatch(omission);
    expect(await page.innerText('main')).not.toContain('Nothing. Every cluster');
    expect(await page.innerText('.trend .legend')).toContain(legend);
    expect(await page.locator('.trend g:last-of-type .narrowed').count()).toBe(1);
  });

  it('is told in words on each finding and address map, with causes and remedies', async () => {
    const page = await lab.open(eventful);
    expect(await page.innerText('.group.open')).toContain('Unverified, last seen 2027-01-29');
    expect(await page.innerText('.group.suppressed')).toContain('Suppressed: A demo. (until 2027-06-30)');
    expect(await page.innerText('.group.resolved')).toContain('Resolved, last seen 2027-01-29');
    expect(await page.innerText('.addresses:has-text("batch")')).toContain('from the last run that could read it');
    expect(await page.innerText('.addresses:has-text("Partly read")')).toContain('an overlap may be missing');
    expect(await page.innerText('#not-checked')).toMatch(
      /Create it[^]*Open port 443[^]*resources: \[nodes\][^]*being created/,
    );
  });

  it.each([
    ['every cluster failed', [failed('one')]],
    ['no cluster was found', []],
  ])('never reads as clear when %s', async (_, clusters) => {
    const page = await lab.open(lab.save(renderHtml(reportOf(night(1, clusters)))));
    expect(await page.innerText('.level')).toBe('INCOMPLETE');
    expect(await page.innerText('main')).not.toMatch(/clear|Every cluster was read/i);
    expect(await axeViolations(page)).toEqual([]);
  });

  it('reads as clear when all was read and nothing found', async () => {
    const page = await lab.open(lab.save(renderHtml(reportOf(night(1, [cluster('one')])))));
    expect(await page.innerText('h1')).toBe('All clear');
    expect(await axeViolations(page)).toEqual([]);
  });
});

it('draws an overlap where the ranges meet, and a range as full as it is', async () => {
  const map = (await lab.open(eventful)).locator('.addresses').first();
  const boxOf = async (selector: string) =>
    (await map.locator(selector).first().boundingBox()) ?? { x: NaN, width: NaN };
  const [service, shared, pods] = [await boxOf('.service'), await boxOf('.shared'), await boxOf('.pod + .pod')];
  expect([shared.x, shared.width]).toEqual([service.x, service.width]);
  expect(shared.x).toBeCloseTo(pods.x);
  expect(shared.width).toBeLessThan(pods.width);
  expect((await boxOf('.meter i')).width / (await boxOf('.meter')).width).toBeCloseTo(0.9, 1);
  expect(await map.innerText()).toMatch(
    /90% full[^]*shares addresses with 10.20.64.0\/19 \(Pods\) and 10.20.0.0\/16 \(VPC\)\./,
  );
});

describe.each(['light', 'dark'] as const)('in %s', (colorScheme) => {
  it.each([
    ['a desktop', {}],
    ['a phone', PHONE],
  ])('passes axe and fits %s', async (_, size) => {
    const page = await lab.open(`${eventful}#q=e`, { colorScheme, ...size });
    await openEverything(page);
    await page.evaluate(() => scrollTo(0, 0));
    expect(await axeViolations(page)).toEqual([]);
    expect(await isWiderThanWindow(page)).toBe(false);
  });
});

it("follows the system's theme until the reader chooses one", async () => {
  const page = await lab.open(eventful, { colorScheme: 'dark' });
  const redOfPage = () => page.evaluate(() => Number(/\d+/.exec(getComputedStyle(document.body).backgroundColor)));
  expect(await redOfPage()).toBeLessThan(50);
  await page.getByLabel('Theme').selectOption('Light');
  expect(await redOfPage()).toBeGreaterThan(200);
});

describe('text from a cluster', () => {
  const SPELLED = `${MARKUP}\\u001b[2J\\u202e `;

  it.each([true, false])('stays text; scripts: %s', async (javaScriptEnabled) => {
    const page = await lab.open(
      lab.save(renderHtml(hostileReport())),
      { javaScriptEnabled, ...PHONE },
      javaScriptEnabled ? '#rules' : 'h1',
    );
    await openEverything(page);
    const text = await page.innerText('main');
    const fields =
      'cluster account region kind namespace name message fact value fix command interrupts file skip failed error gap unlisted warning';
    for (const field of [...fields.split(' '), ...(javaScriptEnabled ? ['version', 'reason'] : [])]) {
      expect(text).toContain(field + SPELLED);
    }
    expect(text).not.toMatch(/[^\P{Cc}\n\t]|\u202e/u);
    expect(await page.locator('img, main script').count()).toBe(0);
    expect(await page.evaluate('window.pwned')).toBeUndefined();
    expect(await isWiderThanWindow(page)).toBe(false);
  });

  it('reaches the clipboard as it is shown, and works in links and filters', async () => {
    const page = await lab.open(lab.save(renderHtml(hostileReport())), {
      permissions: ['clipboard-read', 'clipboard-write'],
    });
    await page.click('.briefs a');
    await page.click('.target button');
    await page.getByText('Copied').waitFor();
    expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(`command${SPELLED}${'x'.repeat(120)}`);
    await page.getByLabel('Namespace', { exact: true }).selectOption({ index: 1 });
    await page.getByText('Filtered: 2 findings, 1 of 2 clusters').waitFor();
  });
});

it('asks a server for nothing but itself, and lets no other script run', async () => {
  const asked: unknown[] = [];
  const html = renderHtml(eventfulReport()).replace(
    '<main>',
    '<main><script>window.pwned=1</script><img src="/pixel">',
  );
  const server = createServer(({ url }, response) => {
    asked.push(url);
    response.setHeader('content-type', 'text/html').end(html);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  try {
    const page = await lab.open(`http://127.0.0.1:${(server.address() as AddressInfo).port}/report.html`);
    expect(await page.evaluate('window.pwned')).toBeUndefined();
    expect((await lab.closePages()).filter((incident) => incident.includes('Content Security Policy'))).toHaveLength(2);
    expect(asked).toEqual(['/report.html']);
  } finally {
    server.close();
  }
});

it('says so when its data is damaged, and keeps the worst findings', async () => {
  const damaged = renderHtml(eventfulReport()).replace(/(application\/gzip">.{40}).{8}/, '$1');
  const page = await lab.open(lab.save(damaged), {}, '[role=alert]');
  expect(await page.innerText('#explorer')).toMatch(/could not be read[^]*default\/kubernetes/);
});

it('works as the built command writes it', async () => {
  const dump = join(PROJECT_ROOT, 'examples/fleet/dump.yaml');
  const { stdout } = await run(join(PROJECT_ROOT, 'dist/cli/svcaudit.js'), ['scan', dump, '--format', 'html']);
  const page = await lab.open(`${lab.save(stdout)}#q=operater`);
  expect(await page.locator('.subject b').allInnerTexts()).toEqual(['monitoring/typo']);
});
