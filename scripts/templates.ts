// npm run templates: writes the member role's template from the rights that the AWS inputs declare.
import { writeFile } from 'node:fs/promises';
import { memberRoleTemplate } from '../lambda/settings/member-role-template';

await writeFile(new URL('../templates/member-role.yaml', import.meta.url), memberRoleTemplate());
