package pipeline;

import java.util.EnumSet;
import org.apache.hadoop.yarn.event.EventHandler;
import org.apache.hadoop.yarn.state.MultipleArcTransition;
import org.apache.hadoop.yarn.state.SingleArcTransition;
import org.apache.hadoop.yarn.state.StateMachine;
import org.apache.hadoop.yarn.state.StateMachineFactory;

/** A build: it fetches the sources, runs its steps and publishes the result. */
public class Build implements EventHandler<BuildEvent> {
  public enum State { QUEUED, FETCHING, RUNNING, PUBLISHING, STOPPING, PASSED, FAILED, CANCELLED }

  private static final Log LOG_LINE = new Log();
  private static final EnumSet<BuildEventType> LATE_EVENTS =
      EnumSet.of(BuildEventType.CANCEL, BuildEventType.TIMEOUT, BuildEventType.STEP_ENDED);

  //fsmaudit:machine final=PASSED,FAILED,CANCELLED
  private static final StateMachineFactory<Build, State, BuildEventType, BuildEvent> FACTORY =
      new StateMachineFactory<Build, State, BuildEventType, BuildEvent>(State.QUEUED)
          .addTransition(State.QUEUED, State.FETCHING, BuildEventType.START, new Fetch())
          .addTransition(State.QUEUED, State.CANCELLED, BuildEventType.CANCEL)
          .addTransition(State.QUEUED, State.QUEUED, BuildEventType.OUTPUT, LOG_LINE)

          .addTransition(State.FETCHING, State.RUNNING, BuildEventType.FETCHED, new LaunchSteps())
          .addTransition(State.FETCHING, State.FAILED, BuildEventType.TIMEOUT)
          .addTransition(State.FETCHING, State.CANCELLED, BuildEventType.CANCEL)
          .addTransition(State.FETCHING, State.FETCHING, BuildEventType.OUTPUT, LOG_LINE)

          .addTransition(State.RUNNING, EnumSet.of(State.RUNNING, State.PUBLISHING, State.FAILED),
              BuildEventType.STEP_ENDED, new CountStep())
          .addTransition(State.RUNNING, State.STOPPING, BuildEventType.CANCEL, new StopOnCancel())
          .addTransition(State.RUNNING, State.STOPPING, BuildEventType.TIMEOUT, new StopOnTimeout())
          .addTransition(State.RUNNING, State.STOPPING, BuildEventType.AGENT_LOST, new StopOnAgentLost())
          .addTransition(State.RUNNING, State.RUNNING, BuildEventType.OUTPUT, LOG_LINE)

          .addTransition(State.STOPPING, EnumSet.of(State.STOPPING, State.CANCELLED, State.FAILED),
              BuildEventType.STEP_ENDED, new AwaitSteps())
          .addTransition(State.STOPPING, State.STOPPING, BuildEventType.OUTPUT, LOG_LINE)

          .addTransition(State.PUBLISHING, State.PASSED, BuildEventType.PUBLISHED)
          .addTransition(State.PUBLISHING, State.FAILED, BuildEventType.TIMEOUT)
          .addTransition(State.PUBLISHING, State.PUBLISHING, BuildEventType.OUTPUT, LOG_LINE)

          .addTransition(State.PASSED, State.PASSED, LATE_EVENTS)
          .addTransition(State.FAILED, State.FAILED, LATE_EVENTS)
          .addTransition(State.CANCELLED, State.CANCELLED, LATE_EVENTS)
          .installTopology();

  private final StateMachine<State, BuildEventType, BuildEvent> machine = FACTORY.make(this);
  private final StringBuilder log = new StringBuilder();
  private final EventHandler<StepEvent> steps;
  private final Workspace workspace;
  private final int stepCount;
  private int ended;
  private int broken;
  private boolean cancelled;

  public Build(EventHandler<StepEvent> steps, Workspace workspace, int stepCount) {
    this.steps = steps;
    this.workspace = workspace;
    this.stepCount = stepCount;
  }

  @Override
  public void handle(BuildEvent event) {
    machine.doTransition(event.getType(), event);
  }

  private void tellSteps(StepEventType type) {
    for (int step = 0; step < stepCount; step++) {
      steps.handle(new StepEvent(type, step));
    }
  }

  private void note(String line) {
    log.append(line).append('\n');
  }

  /** The files of a build. */
  public interface Workspace {
    void fetch();

    void publish();

    void release();
  }

  private static class Log implements SingleArcTransition<Build, BuildEvent> {
    @Override
    public void transition(Build build, BuildEvent event) {
      build.log.append(event.text);
    }
  }

  private static class Fetch implements SingleArcTransition<Build, BuildEvent> {
    @Override
    public void transition(Build build, BuildEvent event) {
      build.workspace.fetch();
    }
  }

  private static class LaunchSteps implements SingleArcTransition<Build, BuildEvent> {
    @Override
    public void transition(Build build, BuildEvent event) {
      build.tellSteps(StepEventType.LAUNCH);
    }
  }

  private static class CountStep implements MultipleArcTransition<Build, BuildEvent, State> {
    @Override
    public State transition(Build build, BuildEvent event) {
      if (!event.passed) {
        build.broken++;
      }
      if (++build.ended < build.stepCount) {
        return State.RUNNING;
      }
      if (build.broken > 0) {
        return State.FAILED;
      }
      build.workspace.publish();
      return State.PUBLISHING;
    }
  }

  private static class AwaitSteps implements MultipleArcTransition<Build, BuildEvent, State> {
    @Override
    public State transition(Build build, BuildEvent event) {
      if (++build.ended < build.stepCount) {
        return State.STOPPING;
      }
      return build.cancelled ? State.CANCELLED : State.FAILED;
    }
  }

  // The next three handlers are one, but for their constants.

  private static class StopOnCancel implements SingleArcTransition<Build, BuildEvent> {
    @Override
    public void transition(Build build, BuildEvent event) {
      build.cancelled = true;
      build.note("cancelled by a user");
      build.workspace.release();
      build.tellSteps(StepEventType.KILL);
    }
  }

  private static class StopOnTimeout implements SingleArcTransition<Build, BuildEvent> {
    @Override
    public void transition(Build build, BuildEvent event) {
      build.cancelled = false;
      build.note("timed out");
      build.workspace.release();
      build.tellSteps(StepEventType.KILL);
    }
  }

  private static class StopOnAgentLost implements SingleArcTransition<Build, BuildEvent> {
    @Override
    public void transition(Build build, BuildEvent event) {
      build.cancelled = false;
      build.note("lost its agent");
      build.workspace.release();
      build.tellSteps(StepEventType.KILL);
    }
  }
}
