// A repository with something for each feature.
import { oldBudget, widget, widgetDefinition } from "../support.js";

const deployment = "apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: web\nspec:\n";
const pods = `  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers: [{name: web, image: nginx}]
`;

export const workspace = {
  ".git/HEAD": "",
  ".kubefit.yaml": "kubernetes: 1.30\n",
  "app.yaml": oldBudget,
  "crds/definition.yaml": widgetDefinition,
  "widgets/widget.yaml": widget,
  "order/first.yaml": "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: settings\n  namespace: shop\n",
  "order/second.yaml": "apiVersion: v1\nkind: Namespace\nmetadata:\n  name: shop\n",
  "prod/kustomization.yaml": "resources: [web.yaml]\npatches: [{path: patch.yaml}]\n",
  "prod/web.yaml": deployment + pods,
  "prod/patch.yaml": `${deployment}  replcas: 2\n`,
};
