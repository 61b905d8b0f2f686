// Starts the page. The modules in work/ hold its state and call the server; those in views/ draw.

import { startCard } from "./views/card.js";
import { startIntake } from "./views/intake.js";
import { startKeyForm } from "./views/key.js";
import { startCorrection } from "./views/correction.js";
import { startProgress } from "./views/progress.js";
import { startSettings } from "./views/settings.js";
import { startSummary } from "./views/summary.js";
import { startTable } from "./views/table.js";
import { loadModel } from "./work/model.js";
import { enqueue, retryFailed } from "./work/queue.js";
import { photos, restore } from "./work/state.js";

for (const start of [
  startProgress,
  startKeyForm,
  startSettings,
  startCorrection,
  startSummary,
  startTable,
  startCard,
])
  start();
await restore();
startIntake();
loadModel();
enqueue([...photos.values()].filter(({ status }) => status !== "idle"));
window.ononline = () => loadModel().then(retryFailed);
