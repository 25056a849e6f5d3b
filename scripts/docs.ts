// Writes the generated pages: npm run docs

import { writeFileSync } from 'node:fs';
import { loweringsPage, PAGE } from './lowerings-page.ts';

writeFileSync(PAGE, loweringsPage());
