package pipeline;

public enum BuildEventType { START, FETCHED, STEP_ENDED, PUBLISHED, OUTPUT, CANCEL, TIMEOUT, AGENT_LOST }
