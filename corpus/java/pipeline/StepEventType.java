package pipeline;

public enum StepEventType { LAUNCH, EXITED, CRASHED, KILL }
