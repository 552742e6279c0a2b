package pipeline;

import org.apache.hadoop.yarn.event.AbstractEvent;

public class BuildEvent extends AbstractEvent<BuildEventType> {
  final String text;
  final boolean passed;

  public BuildEvent(BuildEventType type, String text, boolean passed) {
    super(type);
    this.text = text;
    this.passed = passed;
  }

  /** A step has ended for good. */
  public static class StepEnded extends BuildEvent {
    public StepEnded(boolean passed) {
      super(BuildEventType.STEP_ENDED, "", passed);
    }
  }
}
