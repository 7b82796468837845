package droidconc.android;

import android.app.Activity;
import android.app.AlertDialog;
import android.content.Intent;
import android.content.pm.ActivityInfo;
import android.content.pm.PackageParser;
import android.database.Cursor;
import android.os.Build;
import android.os.Bundle;
import android.os.SystemClock;
import android.provider.MediaStore;
import android.view.*;
import android.widget.*;
import droidconc.android.server.App;
import droidconc.runtime.Life;
import java.util.List;

/** A stand-in app that uses what most apps do, so that a run of it shows which classes a start needs. */
public final class Rehearsal extends Activity {
  private static final int[] THEMES = {android.R.style.Theme, android.R.style.Theme_Holo, android.R.style.Theme_Material_Light};

  private static Rehearsal current;

  static App app() {
    PackageParser.Package manifest = new PackageParser.Package("droidconc.rehearsal");
    manifest.baseCodePath = System.getProperty("droidconc.framework");
    manifest.applicationInfo.packageName = manifest.packageName;
    manifest.applicationInfo.targetSdkVersion = Build.VERSION.SDK_INT;
    manifest.applicationInfo.flags = android.content.pm.ApplicationInfo.FLAG_HAS_CODE;
    ActivityInfo info = new ActivityInfo();
    info.packageName = manifest.packageName;
    info.name = Rehearsal.class.getName();
    info.applicationInfo = manifest.applicationInfo;
    PackageParser.Activity activity = Hidden.create(PackageParser.Activity.class, manifest, info.name, info);
    PackageParser.ActivityIntentInfo filter = new PackageParser.ActivityIntentInfo(activity);
    filter.addAction(Intent.ACTION_MAIN);
    filter.addCategory(Intent.CATEGORY_LAUNCHER);
    activity.intents.add(filter);
    manifest.activities.add(activity);
    return new App(manifest);
  }

  static void perform(Phone phone) {
    for (int theme : THEMES) {
      current.startActivity(new Intent(current, Rehearsal.class).putExtra("theme", theme));
      phone.settle(500);
      for (int key : new int[] {KeyEvent.KEYCODE_MENU, KeyEvent.KEYCODE_BACK}) {
        inject(phone, new KeyEvent(KeyEvent.ACTION_DOWN, key), new KeyEvent(KeyEvent.ACTION_UP, key));
      }
      inject(phone, touch(MotionEvent.ACTION_DOWN), touch(MotionEvent.ACTION_UP));
      AlertDialog dialog = new AlertDialog.Builder(current).setTitle("Title").setMessage("Message").setPositiveButton("OK", null).show();
      phone.settle(500);
      dialog.dismiss();
    }
    current.finish();
    phone.settle(500);
    if (Life.failure() != null) {
      throw new IllegalStateException(Life.failure());
    }
  }

  @Override
  protected void onCreate(Bundle state) {
    setTheme(getIntent().getIntExtra("theme", android.R.style.Theme_DeviceDefault));
    super.onCreate(state);
    current = this;
    LinearLayout column = new LinearLayout(this);
    column.setOrientation(LinearLayout.VERTICAL);
    for (TextView text : List.of(new Button(this), new TextView(this), new EditText(this), new CheckBox(this), new RadioButton(this))) {
      text.setText(android.R.string.ok);
      column.addView(text);
    }
    ListView list = new ListView(this);
    list.setAdapter(new ArrayAdapter<>(this, android.R.layout.simple_list_item_1, List.of("One", "Two")));
    List.of(new ImageButton(this), new SeekBar(this), new Spinner(this), new RelativeLayout(this), new TableLayout(this),
        new ScrollView(this), list).forEach(column::addView);
    setContentView(column);
    getPreferences(MODE_PRIVATE).edit().putInt("runs", 1).commit();
    try (Cursor songs = getContentResolver().query(MediaStore.Audio.Media.EXTERNAL_CONTENT_URI, null, null, null, null)) {
      Toast.makeText(this, "Songs: " + songs.getCount(), Toast.LENGTH_SHORT).show();
    }
  }

  @Override
  public boolean onCreateOptionsMenu(Menu menu) {
    menu.add("Item");
    return true;
  }

  private static MotionEvent touch(int action) {
    long now = SystemClock.uptimeMillis();
    MotionEvent event = MotionEvent.obtain(now, now, action, 100, 80, 0);
    event.setSource(InputDevice.SOURCE_TOUCHSCREEN);
    return event;
  }

  private static void inject(Phone phone, InputEvent... events) {
    List<View> windows = WindowManagerGlobal.getInstance().getWindowViews();
    View focused = windows.stream().filter(View::hasWindowFocus).findFirst().orElseThrow(() -> new IllegalStateException(Life.failure()));
    for (InputEvent event : events) {
      focused.getViewRootImpl().dispatchInputEvent(event);
    }
    phone.settle(500);
  }
}
