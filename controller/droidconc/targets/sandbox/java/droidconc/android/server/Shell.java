package droidconc.android.server;

import android.content.Intent;
import android.content.pm.PackageManager;
import android.content.pm.ResolveInfo;
import android.os.ShellCommand;
import java.net.URISyntaxException;
import java.util.Arrays;
import java.util.List;

/** The commands that the controller sends to a device for system events, so that both targets take the same ones. */
public final class Shell {
  private final SystemServer server;

  public Shell(SystemServer server) {
    this.server = server;
  }

  public void run(String[] words) {
    String last = words[words.length - 1];
    switch (words[0] + " " + words[1]) {
      case "am start" -> start(new Arguments(words).intent());
      case "am broadcast" -> broadcast(new Arguments(words));
      case "input keyevent" -> server.activities.hide();
      case "emu sms" -> server.telephony.receiveText(words[3], last);
      case "settings put" -> {
        if (words[3].equals("user_rotation")) {
          server.rotation.hold(Integer.parseInt(last));
        }
      }
      default -> throw new IllegalArgumentException("the sandbox has no command " + words[0]);
    }
  }

  private void start(Intent intent) {
    List<ResolveInfo> found = server.packages.activities(intent, intent.getType(), PackageManager.MATCH_DEFAULT_ONLY);
    if (intent.hasCategory(Intent.CATEGORY_LAUNCHER) && !server.activities.living().isEmpty()) {
      server.activities.show();
    } else if (!found.isEmpty() && found.getFirst().activityInfo.exported) {
      server.activities.launch(intent.setComponent(found.getFirst().activityInfo.getComponentName()));
    }
  }

  private void broadcast(Arguments arguments) {
    Intent intent = arguments.intent();
    server.telephony.observe(intent);
    if (arguments.permission == null || server.permissions.check(arguments.permission) == PackageManager.PERMISSION_GRANTED) {
      // Ordered, as `am` sends it.
      server.broadcasts.send(intent, intent.getType(), true, false, null, Broadcasts.Result.NONE);
    }
  }

  /** Android's own parser of am's options. */
  private static final class Arguments extends ShellCommand {
    String permission;

    Arguments(String[] words) {
      init(null, null, null, null, Arrays.copyOfRange(words, 2, words.length), 0);
    }

    Intent intent() {
      try {
        return Intent.parseCommandArgs(this, (option, _) -> option.equals("--receiver-permission") && (permission = getNextArgRequired()) != null);
      } catch (URISyntaxException error) {
        throw new IllegalArgumentException(error);
      }
    }

    @Override
    public int onCommand(String command) {
      throw new UnsupportedOperationException();
    }

    @Override
    public void onHelp() {}

    /** The compiler does not see that the instrumented superclass has this. */
    @Override
    public Object $$robo$getData() {
      return null;
    }
  }
}
