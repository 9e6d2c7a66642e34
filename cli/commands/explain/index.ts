import type { Command } from 'commander';
import type { Io } from '../../io';
import { addNamespaceOptions } from '../../kubectl/flags';
import { addOneClusterOptions, failOnOption, serviceCidrOption } from '../../options';
import type { ExplainOptions } from './run';

export function addExplainCommand(program: Command, io: Io): void {
  const command = program
    .command('explain')
    .description('Follow the path of a request to one Service, and mark where it breaks')
    .argument('<service>', 'such as cart, svc/cart, shop/cart, cart.shop.svc.cluster.local or a ClusterIP')
    .argument('[name]', 'its name, after the word svc');
  addNamespaceOptions(
    command,
    "the Service's namespace (default: the context's)",
    'look for the name in every namespace',
  );
  addOneClusterOptions(command, 'dumps to read in place of a live cluster')
    .option('--client <[namespace/]pod>', 'follow a request from this Pod, through its DNS policy and egress rules')
    .addOption(serviceCidrOption('the service range, if nothing in the cluster tells it'))
    .addOption(failOnOption())
    .action(async (first: string, second: string | undefined, options: ExplainOptions) =>
      (await import('./run')).explain(first, second, options, io),
    );
}
