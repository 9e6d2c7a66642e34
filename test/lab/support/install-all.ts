// Runs before Jest, so that no download counts against a test's timeout.
import { awsCliFolder, kubernetesPrograms, requireIamSimulator, tool, TOOLS } from './install';
import { ALL_VERSIONS, labSize, VERSIONS } from './size';

try {
  for (const name of Object.keys(TOOLS)) await tool(name as keyof typeof TOOLS);
  for (const version of labSize(VERSIONS, ALL_VERSIONS)) await kubernetesPrograms(version);
  await requireIamSimulator();
  if (labSize(false, true)) await awsCliFolder();
} catch (error) {
  console.error((error as Error).message);
  process.exitCode = 1;
}
