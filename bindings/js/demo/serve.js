// Serves the page on this machine alone. The port is the first argument; 0 takes any that is free.

import { createServer } from 'node:http';
import { fileURLToPath } from 'node:url';
import sirv from 'sirv';

const folder = (name) => sirv(fileURLToPath(new URL(name, import.meta.url)), { dev: true });
const [page, library] = [folder('.'), folder('../dist')];

const server = createServer((request, response) =>
  page(request, response, () => library(request, response)),
);
server.on('error', (error) => {
  console.error(`${error.message}. Name another port: ./dev js demo PORT`);
  process.exit(2);
});
server.listen(Number(process.argv[2] ?? 8080), '127.0.0.1', () =>
  console.log(`Open http://127.0.0.1:${server.address().port}/`),
);
