import {
  type IShardingStrategy,
  managerToFetchingStrategyOptions,
  type SessionInfo,
  SimpleContextFetchingStrategy,
  WebSocketShard,
  WebSocketShardEvents,
  type WebSocketManager,
} from "@discordjs/ws";
import { Collection } from "discord.js";

type Statuses = ReturnType<IShardingStrategy["fetchStatus"]>;

/**
 * Runs the gateway's shards in this process. With the library's own strategy, a shard that is destroyed
 * between two attempts to connect goes on trying for ever.
 */
export function shardsUntil(isClosed: () => boolean, manager: WebSocketManager): IShardingStrategy {
  class Context extends SimpleContextFetchingStrategy {
    // Every attempt asks this before it opens a socket.
    override retrieveSessionInfo(id: number): Promise<SessionInfo | null> {
      return isClosed() ? new Promise(() => {}) : super.retrieveSessionInfo(id);
    }
  }
  const shards = new Collection<number, WebSocketShard>();

  return {
    async spawn(ids) {
      const context = new Context(manager, await managerToFetchingStrategyOptions(manager));
      for (const shardId of ids) {
        const shard = new WebSocketShard(context, shardId);
        for (const event of Object.values(WebSocketShardEvents))
          shard.on(event, (details?: object) => manager.emit<string>(event, { ...details, shardId }));
        shards.set(shardId, shard);
      }
    },
    async connect() {
      await Promise.all(shards.map((shard) => shard.connect()));
    },
    async destroy(options) {
      await Promise.all(shards.map((shard) => shard.destroy(options)));
      shards.clear();
    },
    send: (id, payload) => shards.get(id)?.send(payload),
    // The gateway's Collection is a later version of the one that discord.js exports.
    fetchStatus: () => shards.mapValues(({ status }) => status) as unknown as Statuses,
  };
}
