package broken;

import java.util.EnumSet;
import org.apache.hadoop.yarn.event.Event;
import org.apache.hadoop.yarn.state.MultipleArcTransition;
import org.apache.hadoop.yarn.state.SingleArcTransition;
import org.apache.hadoop.yarn.state.StateMachine;
import org.apache.hadoop.yarn.state.StateMachineFactory;

/** A file upload with four defects, one for each check of a Java machine. */
public class Upload {
  enum State { NEW, SENDING, PAUSED, VERIFYING, STORED, FAILED }

  enum Signal { BEGIN, CHUNK_SENT, RESUME, CHECKED, ABORT }

  private static final StateMachineFactory<Upload, State, Signal, Event<Signal>> FACTORY =
      new StateMachineFactory<Upload, State, Signal, Event<Signal>>(State.NEW)
          .addTransition(State.NEW, State.SENDING, Signal.BEGIN)
          .addTransition(State.NEW, State.FAILED, Signal.ABORT)

          // fsmundeclared: the handler can also return FAILED.
          .addTransition(State.SENDING, EnumSet.of(State.SENDING, State.VERIFYING), Signal.CHUNK_SENT, new NextChunk())
          .addTransition(State.SENDING, State.FAILED, Signal.ABORT, new DeleteChunks())

          // fsmunreachable: nothing ever pauses an upload.
          .addTransition(State.PAUSED, State.SENDING, Signal.RESUME)

          .addTransition(State.VERIFYING, State.STORED, Signal.CHECKED)
          .addTransition(State.VERIFYING, State.FAILED, Signal.ABORT, new DeleteChunks())
          // fsmconflict: this one silently wins, so an abort leaves the chunks behind.
          .addTransition(State.VERIFYING, State.VERIFYING, EnumSet.of(Signal.CHUNK_SENT, Signal.ABORT))

          .addTransition(State.STORED, State.STORED, Signal.ABORT)
          // fsmrepeat: FAILED was meant.
          .addTransition(State.STORED, State.STORED, Signal.ABORT)
          .installTopology();

  private final StateMachine<State, Signal, Event<Signal>> machine = FACTORY.make(this);
  private final Store store;
  private int chunksLeft;

  Upload(Store store, int chunks) {
    this.store = store;
    this.chunksLeft = chunks;
  }

  void handle(Event<Signal> event) {
    machine.doTransition(event.getType(), event);
  }

  interface Store {
    boolean isFull();

    void deleteChunks();
  }

  private static class NextChunk implements MultipleArcTransition<Upload, Event<Signal>, State> {
    @Override
    public State transition(Upload upload, Event<Signal> event) {
      if (upload.store.isFull()) {
        return State.FAILED;
      }
      return --upload.chunksLeft > 0 ? State.SENDING : State.VERIFYING;
    }
  }

  private static class DeleteChunks implements SingleArcTransition<Upload, Event<Signal>> {
    @Override
    public void transition(Upload upload, Event<Signal> event) {
      upload.store.deleteChunks();
    }
  }
}
