package droidconc.android.patches;

import droidconc.host.Witness;
import droidconc.link.Precedes;

/** The places at which the agent notices input that it was not told of. */
public final class Input {
  private Input() {}

  @Precedes("android.view.ViewRootImpl$ViewPostImeInputStage")
  public static void onProcess(Object stage, Object queued) {
    Witness.tell("onProcess", stage, queued);
  }

  @Precedes("android.widget.TextView$ChangeWatcher")
  public static void beforeTextChanged(Object watcher, Object text) {
    Witness.tell("beforeTextChanged", watcher, text);
  }

  @Precedes("android.widget.TextView$ChangeWatcher")
  public static void onTextChanged(Object watcher, Object text) {
    Witness.tell("onTextChanged", watcher, text);
  }
}
