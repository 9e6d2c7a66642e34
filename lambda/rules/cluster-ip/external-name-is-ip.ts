import { editSteps } from '../../fixes/managers';
import { familyOf, parseAddress } from '../../model';
import { defineRule, variants } from '../rule';

const says = variants({
  isAddress: (name: string) =>
    `Its externalName is the address ${name}. CoreDNS looks that up as a name and answers NXDOMAIN, so clients find no address.`,
});

export const externalNameIsIp = defineRule({
  id: 'external-name-is-ip',
  severity: 'medium',
  summary: 'An ExternalName is an IP address, which DNS treats as a name',
  link: 'clusterIp',
  needs: ['services'],
  onManifests: true,
  *check({ about, services }) {
    for (const service of services) {
      const name = service.externalName?.replace(/\.$/, '') ?? '';
      if (service.type !== 'ExternalName' || !parseAddress(name)) continue;
      yield {
        object: service,
        field: { path: '/spec/externalName' },
        message: says.isAddress(name),
        evidence: { externalName: name },
        fix: editSteps(about, service, {
          text: `Use a host name. If there is none, replace this with a Service that has no selector, and an ${familyOf(name)} EndpointSlice that lists ${name}.`,
          change: 'set spec.externalName to a host name',
        }),
      };
    }
  },
});
