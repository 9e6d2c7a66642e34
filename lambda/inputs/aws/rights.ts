import { groupBy, unique } from '../../model';
import { AWS_INPUT_NAMES, AWS_INPUTS, isAllowed } from '.';
import type { Inspect } from './define';

interface AwsRight {
  actions: string[];
  /** The parts of an ARN that are the same in every account and region. Without them, the resource is `*`. */
  arn?: { service: string; resource: string };
}

/** What it takes to find an account's clusters and read their inputs, with one entry for each resource. */
export function accountRights({ listsRegions, inspect }: { listsRegions: boolean; inspect: Inspect }): AwsRight[] {
  const rights: [action: string, resource: string][] = [
    ['eks:ListClusters', '*'],
    ...AWS_INPUT_NAMES.filter((name) => isAllowed(name, inspect)).flatMap((name) =>
      Object.entries(AWS_INPUTS[name].rights),
    ),
  ];
  if (listsRegions) rights.push(['ec2:DescribeRegions', '*']);
  const serviceOf = (action: string): string => action.slice(0, action.indexOf(':'));
  const groups = groupBy(rights, ([action, resource]) => (resource === '*' ? '*' : `${serviceOf(action)}:${resource}`));
  return [...groups].map(([key, group]) => ({
    actions: unique(group.map(([action]) => action)),
    arn: key === '*' ? undefined : { service: serviceOf(key), resource: key.slice(key.indexOf(':') + 1) },
  }));
}
