import { type Addon, type Cluster, CreateClusterCommand, DeleteClusterCommand, EKSClient } from '@aws-sdk/client-eks';
import type { ControlPlane } from '../control-plane';
import type { Json } from '../kube-client';
import type { Reply } from './calls';
import { verifyEksToken } from './eks-token';
import type { Interceptor } from './front';
import {
  type ClientConfig,
  DEFAULT_ACCOUNT,
  DEFAULT_REGION,
  type Identities,
  partitionOf,
  type Place,
} from './identities';

/** Besides these, any field of DescribeCluster's answer. One that is set to `undefined` is left out of the answer. */
export interface ClusterOptions extends Cluster {
  name: string;
  region?: string;
  account?: string;
  /** Supplies the endpoint, CA, version and range, and from now on accepts this cluster's tokens. */
  controlPlane?: ControlPlane;
  /** As PEM. */
  ca?: string;
  serviceCidr?: string;
  /** moto has no add-ons, so these are what ListAddons and DescribeAddon give. */
  addons?: Addon[];
  /** Its access entries: a principal's Kubernetes groups, or nothing to refuse it. By default `svcaudit`, for all in its account. */
  groupsOf?: (principal: string) => string[] | undefined;
}

export type TokenReview = { accepted: true; cluster: string; principal: string } | { accepted: false; reason: string };

type LabCluster = ClusterOptions & Required<Place>;

function networkConfig(serviceCidr: string) {
  const [primary = ''] = serviceCidr.split(',');
  return primary.includes(':')
    ? { ipFamily: 'ipv6', serviceIpv6Cidr: primary }
    : { ipFamily: 'ipv4', serviceIpv4Cidr: primary };
}

/** What replaces the fields that moto invents. */
function description({ region, account, controlPlane, groupsOf, serviceCidr, ca, addons, ...fields }: LabCluster) {
  const pem = ca ?? controlPlane?.ca;
  return {
    endpoint: controlPlane?.url,
    certificateAuthority: pem && { data: btoa(pem) },
    version: controlPlane?.version ?? '1.34',
    kubernetesNetworkConfig: networkConfig(serviceCidr ?? controlPlane?.serviceCidr ?? '10.100.0.0/16'),
    accessConfig: { authenticationMode: 'API' },
    ...fields,
  };
}

const parse = ({ body }: Reply): Json => JSON.parse((body as Buffer).toString());

/** moto's EKS clusters, each tied to a real control plane. */
export function createEks(identities: Identities, setupConfig: (place: Place) => ClientConfig, pageSize: number) {
  const clusters = new Map<string, LabCluster>();
  const keyOf = ({ account, region }: Place, name: string) => `${account}/${region}/${name}`;
  const tokenReviews: TokenReview[] = [];

  function review(plane: ControlPlane, token: string) {
    const served = [...clusters.values()].filter(({ controlPlane }) => controlPlane === plane);
    const idOf = ({ name, id, outpostConfig }: LabCluster) => (outpostConfig && id ? id : name);
    try {
      const { identity, cluster } = verifyEksToken(token, served.map(idOf), identities);
      const { principal, account } = identity;
      const groups = served
        .filter((each) => idOf(each) === cluster)
        .map((each) => (each.groupsOf ? each.groupsOf(principal) : each.account === account && ['svcaudit']))
        .find(Boolean);
      if (!groups) throw new Error(`${principal} has no access entry in ${cluster}`);
      tokenReviews.push({ accepted: true, cluster, principal });
      return { username: principal, groups };
    } catch (error) {
      tokenReviews.push({ accepted: false, reason: (error as Error).message });
      return undefined;
    }
  }

  const interceptor: Interceptor = async (call, next) => {
    if (call.service !== 'eks') return undefined;
    const query = call.url.searchParams;
    if (call.action === 'ListClusters') {
      query.set('maxResults', String(Math.min(pageSize, Number(query.get('maxResults') ?? 100))));
      const page = parse(await next());
      const isListed = (name: string) =>
        query.getAll('include').includes('all') || !clusters.get(keyOf(call, name))?.connectorConfig;
      return { body: { ...page, clusters: page.clusters.filter(isListed) } };
    }
    const [, , name = '', , addon] = call.url.pathname.split('/');
    const known = clusters.get(keyOf(call, name));
    const addons = known?.addons ?? [];
    if (call.action === 'ListAddons') return { body: { addons: addons.map(({ addonName }) => addonName) } };
    if (call.action === 'DescribeAddon')
      return { body: { addon: addons.find(({ addonName }) => addonName === addon) } };
    if (!known || call.action !== 'DescribeCluster') return undefined;
    return { body: { cluster: { ...parse(await next()).cluster, ...description(known) } } };
  };

  async function addCluster(options: ClusterOptions) {
    const { name, account = DEFAULT_ACCOUNT, region = DEFAULT_REGION } = options;
    const cluster: LabCluster = { ...options, account, region };
    const eks = new EKSClient(setupConfig(cluster));
    const prefix = `arn:${partitionOf(region)}`;
    const resourcesVpcConfig = { endpointPublicAccess: true, publicAccessCidrs: ['0.0.0.0/0'], subnetIds: [] };
    await eks.send(
      new CreateClusterCommand({ name, roleArn: `${prefix}:iam::${account}:role/eks`, resourcesVpcConfig }),
    );
    eks.destroy();

    /** Changes later answers. `update({ endpoint: silent.url })` makes the cluster unreachable. */
    function update(changes: Partial<Omit<ClusterOptions, 'name' | keyof Place>>) {
      const { controlPlane } = Object.assign(cluster, changes);
      controlPlane?.reviewTokensWith((token) => review(controlPlane, token));
    }
    clusters.set(keyOf(cluster, name), cluster);
    update({});

    return {
      name,
      arn: `${prefix}:eks:${region}:${account}:cluster/${name}`,
      update,
      async remove() {
        await eks.send(new DeleteClusterCommand({ name }));
        clusters.delete(keyOf(cluster, name));
      },
    };
  }

  return { interceptor, addCluster, tokenReviews };
}
