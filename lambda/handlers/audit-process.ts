// The program of a worker's process. It is built beside each program that audits a fleet.
import { allowDistantEndpoints } from '../collect/connect-time';
import { serveAudits } from '../run/isolation/process/child';

allowDistantEndpoints();
serveAudits();
