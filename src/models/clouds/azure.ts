import type { Variables } from "../../config/folders.js";
import type { Cloud } from "./cloud.js";

interface Service extends Pick<Cloud, "title" | "apis"> {
  addressIn(env: Variables): string | undefined;
  addressVariable: string;
  keyVariable: string;
  /** What a Microsoft Entra token is asked for. */
  scope: string;
}

/** Azure serves the makers' APIs as they are, with a deployment's name for the model's. */
function onAzure({ title, apis, addressIn, addressVariable, keyVariable, scope }: Service): Cloud {
  return {
    title,
    apis,
    signInAdvice: `Run \`az login\`, or set ${keyVariable}.`,
    secretVariables: ["AZURE_CLIENT_SECRET"],
    place(settings, _api, env) {
      const baseUrl = settings.baseUrl ?? (addressIn(env) || "");
      return {
        baseUrl,
        keyVariable,
        ...(!baseUrl && { lacks: { setting: "baseUrl", variable: addressVariable } }),
      };
    },
    request: (request, { api }) => ({ ...request, path: `/${api}${request.path}` }),
    keyHeader: (api) => (api === "anthropic" ? "x-api-key" : "api-key"),
    async signIn() {
      const { DefaultAzureCredential, getBearerTokenProvider } = await import("@azure/identity");
      const freshToken = getBearerTokenProvider(new DefaultAzureCredential(), scope);
      return async () => {
        const token = await freshToken();
        return { headers: { authorization: `Bearer ${token}` }, secrets: [token] };
      };
    },
  };
}

export const foundry = onAzure({
  title: "Microsoft Foundry",
  apis: ["anthropic", "openai"],
  addressIn: ({ ANTHROPIC_FOUNDRY_BASE_URL: url, ANTHROPIC_FOUNDRY_RESOURCE: resource }) =>
    url || (resource && `https://${resource}.services.ai.azure.com`),
  addressVariable: "ANTHROPIC_FOUNDRY_RESOURCE",
  keyVariable: "ANTHROPIC_FOUNDRY_API_KEY",
  scope: "https://ai.azure.com/.default",
});

export const azure = onAzure({
  title: "Azure OpenAI",
  apis: ["openai"],
  addressIn: (env) => env.AZURE_OPENAI_ENDPOINT,
  addressVariable: "AZURE_OPENAI_ENDPOINT",
  keyVariable: "AZURE_OPENAI_API_KEY",
  scope: "https://cognitiveservices.azure.com/.default",
});
