import { z } from 'zod';
import { errorName } from '../../aws/errors';
import { defineAwsInput } from './define';
import { healthIssue, issuesIn } from './health';

const NETWORK_ADDONS = ['vpc-cni', 'coredns', 'kube-proxy'] as const;

const item = z.object({
  name: z.enum(NETWORK_ADDONS),
  version: z.string().optional(),
  status: z.string(),
  issues: z.array(healthIssue),
});

export type Addon = z.output<typeof item>;

/** The EKS add-ons that carry a cluster's traffic. */
export const addons = defineAwsInput({
  scope: 'cluster',
  label: "EKS's add-ons",
  since: '0.2.0',
  rights: { 'eks:ListAddons': 'cluster/*', 'eks:DescribeAddon': 'addon/*' },
  item,
  async read({ list, cluster: { name: clusterName } }) {
    const installed = await list('eks:ListAddons', { clusterName }, (page) => page.addons);
    const described = NETWORK_ADDONS.filter((name) => installed.includes(name)).map((name) =>
      list(
        'eks:DescribeAddon',
        { clusterName, addonName: name },
        ({ addon }) =>
          addon && [{ name, version: addon.addonVersion, status: addon.status ?? '', issues: issuesIn(addon.health) }],
      ).catch((error: unknown) => {
        // It was removed since it was listed.
        if (errorName(error) === 'ResourceNotFoundException') return [];
        throw error;
      }),
    );
    return (await Promise.all(described)).flat();
  },
});
