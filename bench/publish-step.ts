// Run by the publish benchmark, bundled: the fan-out's last step on a folder that holds the workers' results.
import { parseSettings } from '../lambda/settings';
import { folderStore } from '../lambda/publish/folder-store';
import { gatherResults } from '../lambda/run/fan-out/publish-step';
import { publishRun } from '../lambda/run/publish';

const [folder = '', runId = '', settings = '{}'] = process.argv.slice(2);
const store = folderStore(folder);

const { report, location, page, notified } = await publishRun(
  await gatherResults(store, runId),
  parseSettings(JSON.parse(settings)),
  { store, notifier: { send: () => Promise.resolve() } },
);
console.log(JSON.stringify({ files: [location, page], messages: notified.length, ...report.trend.at(-1) }));
