import { type Cloud, type CloudRequest, countsTokens, type MakersRequest, versionInBody } from "./cloud.js";

/** Claude Code and Gemini CLI read different variables. */
const VARIABLES = {
  claude: {
    region: "CLOUD_ML_REGION",
    project: "ANTHROPIC_VERTEX_PROJECT_ID",
    url: "ANTHROPIC_VERTEX_BASE_URL",
  },
  gemini: { region: "GOOGLE_CLOUD_LOCATION", project: "GOOGLE_CLOUD_PROJECT", url: "GOOGLE_VERTEX_BASE_URL" },
};

export const vertex: Cloud = {
  title: "Vertex AI",
  apis: ["anthropic", "google"],
  signInAdvice: "Run `gcloud auth application-default login`, or set GOOGLE_APPLICATION_CREDENTIALS.",
  secretVariables: [],

  place(settings, api, env) {
    const own = api === "anthropic" ? VARIABLES.claude : VARIABLES.gemini;
    const read = (setting: "region" | "project"): string =>
      settings[setting] ?? (env[own[setting]] || env[VARIABLES.gemini[setting]] || "");
    // The region decides where code is sent, so it is never guessed.
    const setting = (["region", "project"] as const).find((each) => !read(each));
    return {
      region: read("region"),
      project: read("project"),
      baseUrl: settings.baseUrl ?? (env[own.url] || `https://${hostIn(read("region"))}.googleapis.com`),
      lacks: setting && { setting, variable: own[setting] },
    };
  },

  nameOf: (model) => model.replace(/^(claude-.*)-(\d{8})$/, "$1@$2"),

  request(request, { api, project = "", region = "" }) {
    const place = `/projects/${segment(project)}/locations/${segment(region)}`;
    return (api === "anthropic" ? forClaude : forGemini)(request, place);
  },

  keyHeader: () => "authorization",

  async signIn({ project }) {
    const { GoogleAuth } = await import("google-auth-library");
    const scopes = "https://www.googleapis.com/auth/cloud-platform";
    const client = await new GoogleAuth({ scopes, projectId: project }).getClient();
    return async () => {
      const headers = Object.fromEntries(await client.getRequestHeaders());
      return { headers, secrets: [headers.authorization?.replace(/^Bearer /, "") ?? ""] };
    };
  },
};

function hostIn(region: string): string {
  if (region === "global") return "aiplatform";
  return region === "us" || region === "eu" ? `aiplatform.${region}.rep` : `${region}-aiplatform`;
}

function forClaude(request: MakersRequest, place: string): CloudRequest {
  const { headers, body } = versionInBody(request, "vertex-2023-10-16");
  const models = `/v1${place}/publishers/anthropic/models`;
  if (countsTokens(request)) return { path: `${models}/count-tokens:rawPredict`, headers, body };
  const { model: _model, ...rest } = body;
  const action = body.stream ? "streamRawPredict" : "rawPredict";
  return { path: `${models}/${segment(request.model)}:${action}`, headers, body: rest };
}

function forGemini({ path, headers, body, model }: MakersRequest, place: string): CloudRequest {
  if (path.endsWith("/openai/chat/completions")) {
    const chat = `/v1beta1${place}/endpoints/openapi/chat/completions`;
    return { path: chat, headers, body: { ...body, model: `google/${model}` } };
  }
  const action = path.slice(path.lastIndexOf(":"));
  return { path: `/v1beta1${place}/publishers/google/models/${segment(model)}${action}`, headers, body };
}

/** An agent chooses the model's name, which must not lead to another path. */
function segment(name: string): string {
  return encodeURIComponent(name).replaceAll("%40", "@");
}
