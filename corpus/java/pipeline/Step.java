package pipeline;

import java.util.EnumSet;
import org.apache.hadoop.yarn.event.EventHandler;
import org.apache.hadoop.yarn.state.MultipleArcTransition;
import org.apache.hadoop.yarn.state.SingleArcTransition;
import org.apache.hadoop.yarn.state.StateMachine;
import org.apache.hadoop.yarn.state.StateMachineFactory;

/** One step of a build. It is tried up to three times, and tells its build how it ended. */
public class Step implements EventHandler<StepEvent> {
  public enum State { WAITING, RUNNING, PASSED, FAILED, KILLED }

  private static final int MAX_TRIES = 3;

  private static final StateMachineFactory<Step, State, StepEventType, StepEvent> FACTORY = declare();

  //fsmaudit:machine final=PASSED,FAILED,KILLED
  private static StateMachineFactory<Step, State, StepEventType, StepEvent> declare() {
    var factory = new StateMachineFactory<Step, State, StepEventType, StepEvent>(State.WAITING)
        .addTransition(State.WAITING, State.RUNNING, StepEventType.LAUNCH, Step::launch)
        .addTransition(State.WAITING, State.KILLED, StepEventType.KILL, new Report(false))
        .addTransition(State.RUNNING, State.PASSED, StepEventType.EXITED, new Report(true))
        .addTransition(State.RUNNING, State.KILLED, StepEventType.KILL, new Report(false))
        .addTransition(State.RUNNING, EnumSet.of(State.RUNNING, State.FAILED), StepEventType.CRASHED, new Retry());
    for (State ended : EnumSet.range(State.PASSED, State.KILLED)) {
      factory = factory.addTransition(ended, ended, EnumSet.complementOf(EnumSet.of(StepEventType.LAUNCH)));
    }
    return factory.installTopology();
  }

  private final StateMachine<State, StepEventType, StepEvent> machine = FACTORY.make(this);
  private final EventHandler<BuildEvent> build;
  private final Runnable command;
  private int tries;

  public Step(EventHandler<BuildEvent> build, Runnable command) {
    this.build = build;
    this.command = command;
  }

  @Override
  public void handle(StepEvent event) {
    machine.doTransition(event.getType(), event);
  }

  private void launch(StepEvent event) {
    tries++;
    command.run();
  }

  private record Report(boolean passed) implements SingleArcTransition<Step, StepEvent> {
    @Override
    public void transition(Step step, StepEvent event) {
      step.build.handle(new BuildEvent.StepEnded(passed));
    }
  }

  private static class Retry implements MultipleArcTransition<Step, StepEvent, State> {
    @Override
    public State transition(Step step, StepEvent event) {
      if (step.tries < MAX_TRIES) {
        step.launch(event);
        return State.RUNNING;
      }
      step.build.handle(new BuildEvent.StepEnded(false));
      return State.FAILED;
    }
  }
}
