import { isResourceInput, RESOURCES } from '../../../../lambda/inputs';
import { policyRulesFor } from '../../../../lambda/inputs/rbac';
import { yamlOf } from '../../../../lambda/model/yaml';
import { auditedInputs, NAME, RBAC_GROUP } from '../manifest';
import { code, header, prose } from './file';

/** The Role for `scan -n` and `explain` in one namespace. Who gets it is the team's to say, so it has no binding. */
export function roleFile(namespace: string): string {
  const inputs = auditedInputs().filter((input) => isResourceInput(input) && RESOURCES[input].scope === 'namespaced');
  // A Role's "get" on Namespaces reaches only its own.
  const rules = [...policyRulesFor(inputs), { apiGroups: [''], resources: ['namespaces'], verbs: ['get'] }];
  return (
    header(
      prose(`What svcaudit may read in the namespace ${namespace}. Apply it, and bind it to the team:`) +
        code(
          `svcaudit access -n ${namespace} | kubectl apply -f -`,
          `kubectl -n ${namespace} create rolebinding ${NAME} --role ${NAME} --group TEAM`,
        ),
    ) + yamlOf({ apiVersion: `${RBAC_GROUP}/v1`, kind: 'Role', metadata: { name: NAME, namespace }, rules })
  );
}
