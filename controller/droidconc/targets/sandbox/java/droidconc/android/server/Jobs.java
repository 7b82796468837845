package droidconc.android.server;

import android.app.IServiceConnection;
import android.app.job.*;
import android.content.ComponentName;
import android.content.Intent;
import android.content.pm.ParceledListSlice;
import android.os.IBinder;
import android.os.RemoteException;
import droidconc.android.server.Hardware.Answer;
import java.util.*;

/** Scheduled jobs. One runs as soon as its delay is over, unless it waits for what this device never has. */
final class Jobs {
  private record Id(String namespace, int number) {}

  private final SystemServer server;
  private final Map<Id, Job> pending = new LinkedHashMap<>();

  Jobs(SystemServer server) {
    this.server = server;
  }

  static Map<String, Object> answers() {
    return Map.of(
        "schedule", (Answer) given -> jobs().schedule((String) given[0], (JobInfo) given[1], null),
        "enqueue", (Answer) given -> jobs().schedule((String) given[0], (JobInfo) given[1], (JobWorkItem) given[2]),
        "cancel", (Answer) given -> jobs().cancel(new Id((String) given[0], (int) given[1])),
        "cancelAll", (Answer) _ -> List.copyOf(jobs().pending.keySet()).stream().map(jobs()::cancel).toList(),
        "getPendingJob", (Answer) given -> jobs().pending.get(new Id((String) given[0], (int) given[1])) instanceof Job job ? job.info : null,
        "getAllPendingJobsInNamespace", (Answer) given -> new ParceledListSlice<>(new ArrayList<>(jobs().pending.values().stream()
            .filter(job -> Objects.equals(job.id.namespace, given[0])).map(job -> job.info).toList())));
  }

  private static Jobs jobs() {
    return SystemServer.current.jobs;
  }

  private int schedule(String namespace, JobInfo info, JobWorkItem work) {
    Id id = new Id(namespace, info.getId());
    if (work == null || !pending.containsKey(id)) {
      cancel(id);
      Job job = new Job(id, info);
      pending.put(id, job);
      boolean waits = info.getRequiredNetwork() != null || info.isRequireCharging() || info.isRequireDeviceIdle() || info.getTriggerContentUris() != null;
      if (!waits || info.hasLateConstraint() && !info.isPeriodic()) {
        server.handler.postDelayed(job, waits ? info.getMaxExecutionDelayMillis() : info.getMinLatencyMillis());
      }
    }
    if (work != null) {
      pending.get(id).work.add(work);
    }
    return JobScheduler.RESULT_SUCCESS;
  }

  private Object cancel(Id id) {
    if (pending.remove(id) instanceof Job job) {
      server.handler.removeCallbacks(job);
      job.stop();
    }
    return null;
  }

  private final class Job extends IServiceConnection.Default implements Runnable {
    final Id id;
    final JobInfo info;
    final Deque<JobWorkItem> work = new ArrayDeque<>();
    private IJobService running;
    private JobParameters parameters;
    private int taken;

    Job(Id id, JobInfo info) {
      this.id = id;
      this.info = info;
    }

    @Override
    public void run() {
      server.services.bind(new Intent().setComponent(info.getService()), null, this, true);
    }

    @Override
    public void connected(ComponentName name, IBinder service, boolean dead) throws RemoteException {
      if (service != null && pending.get(id) == this) {
        IBinder callback = Registry.answering(IJobCallback.class, Map.of(
            "acknowledgeStartMessage", (Answer) given -> (boolean) given[1] ? null : finish(),
            "jobFinished", (Answer) _ -> finish(),
            "dequeueWork", (Answer) _ -> take(),
            "completeWork", (Answer) _ -> taken-- > 0)).asBinder();
        parameters = new JobParameters(callback, id.namespace, id.number, info.getExtras(), info.getTransientExtras(), info.getClipData(),
            info.getClipGrantFlags(), false, info.isExpedited(), info.isUserInitiated(), null, null, null);
        running = IJobService.Stub.asInterface(service);
        running.startJob(parameters);
      }
    }

    /** A job ends when it asks for more work than there is. */
    private JobWorkItem take() {
      if (!work.isEmpty()) {
        taken++;
      } else if (taken == 0 && pending.get(id) == this) {
        cancel(id);
      }
      return work.poll();
    }

    /** A periodic job stays on the list, but has no second turn. */
    private Object finish() {
      running = null;
      if (!info.isPeriodic()) {
        pending.remove(id, this);
      }
      stop();
      return null;
    }

    void stop() {
      if (running instanceof IJobService service) {
        running = null;
        server.post(() -> service.stopJob(parameters));
      }
      server.post(() -> server.services.unbind(this));
    }
  }
}
