package android.app;

import android.content.Intent;
import android.os.Bundle;
import android.view.ContextThemeWrapper;
import android.view.View;
import android.view.ViewRootImpl;
import java.io.File;

public class Activity extends ContextThemeWrapper {
  boolean mResumed;
  boolean mFinished;
  ViewRootImpl window;

  protected void onCreate(Bundle state) {}

  public void setContentView(View view) { window = new ViewRootImpl(view, this::finish); }

  public File getFilesDir() {
    File folder = new File("/data/user/0/" + ActivityThread.sPackage + "/files");
    folder.mkdirs();
    return folder;
  }

  public void startActivity(Intent intent) { ActivityThread.currentActivityThread().start(intent.activity); }

  public void finish() {
    mFinished = true;
    ActivityThread.currentActivityThread().remove(this);
  }
}
