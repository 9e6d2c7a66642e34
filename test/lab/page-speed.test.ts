import { renderHtml } from '../../lambda/report/page';
import { largeReport } from '../support/page-reports';
import { type PageLab, startPageLab } from './support/page';

let lab: PageLab;

beforeAll(async () => {
  lab = await startPageLab();
});
afterAll(() => lab.stop());

/** Seconds from the start of the navigation to the first frame that has the findings. */
async function timeOpening(url: string) {
  const page = await lab.open(url, {}, '.group.open .pager button');
  const drawnAt = await page.evaluate(
    () => new Promise<number>((done) => requestAnimationFrame(() => setTimeout(() => done(performance.now())))),
  );
  const session = await page.context().newCDPSession(page);
  await session.send('Performance.enable');
  const { metrics } = await session.send('Performance.getMetrics');
  expect(await page.innerText('.group.open h3')).toBe('20,000 open problems');
  expect(await lab.closePages()).toEqual([]);
  return { wall: drawnAt / 1000, processor: metrics.find(({ name }) => name === 'ProcessTime')?.value ?? NaN };
}

// Other work on a shared machine stretches the wall clock, but not the processor time of the page's own process.
const clock = process.env.LAB_CLOCK === 'wall' ? 'wall' : 'processor';

it(`opens 1,000 clusters and 20,000 findings in under two seconds of ${clock} time`, async () => {
  const url = lab.save(renderHtml(largeReport(1000, 20)));
  const runs = [await timeOpening(url), await timeOpening(url), await timeOpening(url)];
  const times = runs.map((run) => run[clock]).sort((a, b) => a - b);
  console.log(`Seconds of ${clock} time: ${times.map((time) => time.toFixed(2)).join(', ')}`);
  expect(times[1]).toBeLessThan(2);
});
