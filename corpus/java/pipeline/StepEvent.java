package pipeline;

import org.apache.hadoop.yarn.event.AbstractEvent;

public class StepEvent extends AbstractEvent<StepEventType> {
  final int step;

  public StepEvent(StepEventType type, int step) {
    super(type);
    this.step = step;
  }
}
