package droidconc.android.server;

import android.accounts.Account;
import android.app.ContentProviderHolder;
import android.content.ComponentName;
import android.content.ContentProvider;
import android.content.IContentService;
import android.content.PeriodicSync;
import android.content.SyncAdapterType;
import android.content.SyncInfo;
import android.content.pm.ProviderInfo;
import android.database.IContentObserver;
import android.net.Uri;
import android.provider.Settings;
import droidconc.android.providers.Documents;
import droidconc.android.providers.SettingsProvider;
import droidconc.android.providers.SystemProvider;
import droidconc.android.providers.TableProvider;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Starts the system's content providers when they are first asked for, and tells observers of changes. */
public final class Providers {
  private record Observer(Uri uri, boolean descendants, IContentObserver client) {
    boolean watches(Uri changed) {
      List<String> own = uri.getPathSegments();
      List<String> other = changed.getPathSegments();
      int shared = Math.min(own.size(), other.size());
      return java.util.Objects.equals(uri.getAuthority(), changed.getAuthority())
          && own.subList(0, shared).equals(other.subList(0, shared))
          && (descendants || other.size() <= own.size());
    }
  }

  private final SystemServer server;
  private final Map<String, SystemProvider> started = new TreeMap<>();
  private final List<Observer> observers = new ArrayList<>();

  Providers(SystemServer server) {
    this.server = server;
  }

  /** What the app has changed in the system's providers. */
  public String digest() {
    StringBuilder text = new StringBuilder();
    started.forEach((authority, provider) -> {
      if (provider.changes() != 0) {
        text.append(' ').append(authority).append(':').append(Integer.toHexString(provider.changes()));
      }
    });
    return text.toString();
  }

  ContentProviderHolder find(String authority) {
    for (ProviderInfo own : server.packages.providers()) {
      if (List.of(own.authority.split(";")).contains(authority)) {
        // One of the app's providers needs another that has yet to start. The process then starts it itself.
        ContentProviderHolder holder = new ContentProviderHolder(own);
        holder.mLocal = true;
        return holder;
      }
    }
    ContentProvider provider = switch (authority) {
      case Settings.AUTHORITY -> new SettingsProvider();
      case Documents.AUTHORITY -> new Documents();
      default -> TableProvider.of(authority);
    };
    if (provider == null) {
      return null;
    }
    ProviderInfo info = new ProviderInfo();
    info.authority = info.name = authority;
    info.applicationInfo = OtherApps.info(OtherApps.NAME);
    info.packageName = OtherApps.NAME;
    info.exported = true;
    if (provider instanceof SystemProvider own) {
      started.put(authority, own);
    } else {
      info.grantUriPermissions = true;
      info.readPermission = info.writePermission = android.Manifest.permission.MANAGE_DOCUMENTS;
    }
    provider.attachInfoForTesting(server.process.context(), info);
    ContentProviderHolder holder = new ContentProviderHolder(info);
    holder.provider = provider.getIContentProvider();
    holder.noReleaseNeeded = true;
    return holder;
  }

  static final class Service extends IContentService.Default {
    @Override
    public SyncAdapterType[] getSyncAdapterTypes() {
      return new SyncAdapterType[0];
    }

    @Override
    public List<SyncInfo> getCurrentSyncs() {
      return new ArrayList<>();
    }

    @Override
    public List<PeriodicSync> getPeriodicSyncs(Account account, String authority, ComponentName service) {
      return new ArrayList<>();
    }

    @Override
    public void registerContentObserver(Uri uri, boolean descendants, IContentObserver client, int user, int targetSdk) {
      SystemServer.current.providers.observers.add(new Observer(uri, descendants, client));
    }

    @Override
    public void unregisterContentObserver(IContentObserver client) {
      SystemServer.current.providers.observers.removeIf(observer -> observer.client == client);
    }

    @Override
    public void notifyChange(Uri[] uris, IContentObserver source, boolean tellsSource, int flags, int user, int targetSdk, String app) {
      SystemServer server = SystemServer.current;
      for (Observer observer : server.providers.observers) {
        Uri[] watched = java.util.Arrays.stream(uris).filter(observer::watches).toArray(Uri[]::new);
        boolean isSource = observer.client == source;
        if (watched.length > 0 && (tellsSource || !isSource)) {
          server.post(() -> observer.client.onChangeEtc(isSource, watched, flags, user));
        }
      }
    }
  }
}
