FROM node:22-bookworm-slim

# An audit lists a repository's files with git, and finds all of an outside agent's processes with ps.
RUN apt-get update && apt-get install -y --no-install-recommends git procps && rm -rf /var/lib/apt/lists/*

WORKDIR /app
COPY package.json package-lock.json ./
# Every native part that Partyline uses ships ready-built, so no compiler is needed.
RUN npm ci --omit=dev --ignore-scripts && npm cache clean --force
COPY manifest.yml ./
COPY bin bin
COPY parties parties
COPY src src
RUN node bin/compile.js && ln -s /app/bin/partyline.js /usr/local/bin/partyline && install -d -o node -g node -m 700 /data

ENV NODE_ENV=production PARTY_DATA_DIR=/data PARTY_OPS_PORT=9464
USER node
VOLUME /data
HEALTHCHECK --start-period=30s CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.PARTY_OPS_PORT}/healthz`).then((answer) => process.exit(answer.ok ? 0 : 1))"]
ENTRYPOINT ["partyline"]
CMD ["start"]
