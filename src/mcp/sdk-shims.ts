// The build puts this in place of the SDK's platform module, whose default validator loads all of Ajv
// at start-up. The SDK uses that validator only for elicitation, which this server never asks for.
export const process = globalThis.process;

export class DefaultJsonSchemaValidator {
  getValidator(): never {
    throw new Error('This build has no JSON Schema validator; remove the alias in build.config.js.');
  }
}
