/** Where something is said. Ids are the platform's own and hold no slash. */
export interface Place {
  platform: string;
  workspace: string;
  /** Always the parent channel, also for a place inside a thread. */
  channel: string;
  thread?: string;
  /** Set where fewer people can read along than in the channel. */
  privacy?: "direct" | "private-thread";
  /** The channel is shared with another organisation. */
  shared?: boolean;
}

export interface Person {
  id: string;
  name: string;
  /** Another program: its posts are context and start nothing. */
  bot?: boolean;
  /** Ids of the roles that the person holds, where the platform sends them. */
  roles?: string[];
}

// Every stored key is `kind:path`, and these are the paths, so all of a channel's data can be found.
export const workspacePath = (place: Place): string => `${place.platform}/${place.workspace}`;
export const channelPath = (place: Place): string => `${workspacePath(place)}/${place.channel}`;
export const threadPath = (place: Place): string => `${channelPath(place)}/${place.thread ?? ""}`;

/** The path of those who can read this place: nothing learned here may be shown outside it. */
export const audiencePath = (place: Place): string =>
  place.privacy === "private-thread" ? threadPath(place) : channelPath(place);

/** A direct message on a platform that gives it no threads: one thread for good, with one room after another. */
export const isSoleThread = (place: Place): boolean => place.thread === place.channel;

/** What a platform declares of the people on it. By default they are anyone, and are trusted with nothing. */
export interface PlatformTraits {
  /** Its one user is the operator at their own machine, whom no list and no personal limit restricts. */
  operatorOnly?: boolean;
  /** Each room is one run from the operator's shell: it may name paths and models, and has no buttons to wait for. */
  inShell?: boolean;
  /** A model gives the words, so a review reads nothing of the checkout that is outside the folder. */
  staysInFolder?: boolean;
}

/** Finds them by the name that a place stores. A platform that is not running in this process has none. */
export type TraitsAt = (place: Pick<Place, "platform">) => PlatformTraits;

/** What is stored of a person beside their deeds: roles would go out of date. */
export const whoIs = ({ id, name }: Person): Person => ({ id, name });
