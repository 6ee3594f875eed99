const SECRET = new RegExp(
  [
    /^\.env/,
    /\.(env|pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|tfstate|tfstate\.backup)$/,
    /^id_(rsa|dsa|ecdsa|ed25519)(?!.*\.(pub|md)$)/,
    /^[._]netrc$/,
    /^\.(npmrc|pypirc|pgpass|htpasswd|git-credentials)$/,
    /^\.(ssh|gnupg|aws|azure|kube|docker)$/,
    /^(credentials|secrets?|client_secret.*|service[-_]account.*)\.(json|ya?ml|toml)$/,
  ]
    .map((pattern) => pattern.source)
    .join('|'),
  'i',
);

// What editors and tools append to a copy of a file; a copy of a secret is a secret.
const COPY_SUFFIX = /(~|\.(bak|old|orig|tmp|sw[a-p]))$/i;

const LITTER =
  /~$|^~\$|^\.~lock\.|^\.?#.*#$|^\.#|^\._|\.(sw[a-px]|tmp|crswap|crdownload)$|\.tmp\.\d[\w.]*$|___jb_(tmp|old)___$|^(4913|\.DS_Store|Thumbs\.db|desktop\.ini|Icon\r|__MACOSX|\$RECYCLE\.BIN)$/i;

export function isSecretName(name: string): boolean {
  return SECRET.test(name.replace(COPY_SUFFIX, ''));
}

export function isLitterName(name: string): boolean {
  return LITTER.test(name);
}

export function isGitName(name: string): boolean {
  return name.length === 4 && name.toLowerCase() === '.git';
}
