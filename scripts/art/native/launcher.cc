// Boots ART and runs a class's main method, as dalvikvm does, with the modules that frida-java-bridge expects.
#include <dlfcn.h>
#include <jni.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <string>
#include <vector>

extern "C" void rig_register_natives(JNIEnv* env);

namespace {

// Skips the destructors of ART's globals, which its daemon threads are still using.
[[noreturn]] void leave(int status) {
  fflush(nullptr);
  _exit(status);
}

[[noreturn]] void fail(const char* message) {
  fprintf(stderr, "%s\n", message);
  leave(1);
}

void check(JNIEnv* env) {
  if (!env->ExceptionCheck()) return;
  env->ExceptionDescribe();
  leave(1);
}

void* load(const char* name, int flags = 0) {
  void* module = dlopen(name, RTLD_NOW | flags);
  if (!module) fail(dlerror());
  return module;
}

JNIEnv* boot(std::vector<JavaVMOption>& options) {
  // ART and the bridge look modules up by these file names, which are not Debian's sonames.
  load("$ORIGIN/../lib/bionic/libc.so");
  load("libnativehelper.so");
  void* art = load("libart.so", RTLD_GLOBAL);
  auto create = reinterpret_cast<decltype(&JNI_CreateJavaVM)>(dlsym(art, "JNI_CreateJavaVM"));

  JavaVM* vm;
  JNIEnv* env;
  JavaVMInitArgs init{JNI_VERSION_1_6, static_cast<jint>(options.size()), options.data(), JNI_FALSE};
  if (create(&vm, &env, &init) != JNI_OK) fail("ART did not start");
  rig_register_natives(env);
  return env;
}

void run_main(JNIEnv* env, std::string name, int count, char** arguments) {
  std::replace(name.begin(), name.end(), '.', '/');
  jclass main_class = env->FindClass(name.c_str());
  check(env);
  jmethodID entry = env->GetStaticMethodID(main_class, "main", "([Ljava/lang/String;)V");
  check(env);
  jobjectArray strings = env->NewObjectArray(count, env->FindClass("java/lang/String"), nullptr);
  for (int i = 0; i < count; i++) env->SetObjectArrayElement(strings, i, env->NewStringUTF(arguments[i]));
  env->CallStaticVoidMethod(main_class, entry, strings);
  check(env);
}

}  // namespace

int main(int argc, char** argv) {
  std::vector<JavaVMOption> options;
  int next = 1;
  for (; next < argc && argv[next][0] == '-'; next++) options.push_back({argv[next], nullptr});
  if (next == argc) fail("usage: launcher [-VM-OPTION...] CLASS [ARG...]");
  run_main(boot(options), argv[next], argc - next - 1, argv + next + 1);
  leave(0);
}
