import { eksClusterFrom } from '../../../../lambda/inputs/aws/eks-description';

test('keeps the network of a description, and nothing else', () => {
  const cluster = eksClusterFrom({
    name: 'prod',
    version: '1.34',
    connectorConfig: { activationCode: 'secret' },
    kubernetesNetworkConfig: { serviceIpv4Cidr: null, serviceIpv6Cidr: 'fd00:1::/108' },
    kubeApiServerConfig: { serviceNodePortRange: { minPort: 20000, maxPort: 22767 } },
    computeConfig: { enabled: true },
    resourcesVpcConfig: {
      vpcId: 'vpc-1',
      subnetIds: ['subnet-1'],
      securityGroupIds: ['sg-2'],
      clusterSecurityGroupId: 'sg-1',
      controlPlaneEgressMode: 'CUSTOMER_ROUTED',
    },
    remoteNetworkConfig: {
      remoteNodeNetworks: [{ cidrs: ['10.1.0.0/16'] }],
      remotePodNetworks: [{ cidrs: ['10.2.0.0/16'] }, {}],
    },
  });
  expect(cluster).toEqual({
    name: 'prod',
    version: '1.34',
    healthIssues: [],
    serviceCidrs: ['fd00:1::/108'],
    nodePortRange: '20000-22767',
    autoMode: true,
    vpcId: 'vpc-1',
    subnetIds: ['subnet-1'],
    securityGroupIds: ['sg-1', 'sg-2'],
    controlPlaneEgressMode: 'CUSTOMER_ROUTED',
    hybridNodeCidrs: ['10.1.0.0/16'],
    hybridPodCidrs: ['10.2.0.0/16'],
  });
});

test('names the field that is malformed', () => {
  expect(() => eksClusterFrom({ name: 'prod', resourcesVpcConfig: { subnetIds: 'subnet-1' } })).toThrow(
    'cluster.resourcesVpcConfig.subnetIds',
  );
});
