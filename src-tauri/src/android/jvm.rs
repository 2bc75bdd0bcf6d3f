//! Calls a method of the application object, from any thread.

use baleen_store::{Fault, Result};
use jni::errors::{Error, Result as JniResult};
use jni::objects::{JObject, JValueOwned};
use jni::{JNIEnv, JavaVM};

/// Room for a call's arguments and its result.
const LOCAL_REFERENCES: i32 = 16;

pub enum Argument<'a> {
    Text(&'a str),
    Bytes(&'a [u8]),
    Int(i32),
    Long(i64),
    Flag(bool),
}

pub trait Returned: Sized {
    fn read(env: &mut JNIEnv, value: JValueOwned) -> JniResult<Self>;
}

impl Returned for () {
    fn read(_: &mut JNIEnv, value: JValueOwned) -> JniResult<Self> {
        value.v()
    }
}

impl Returned for bool {
    fn read(_: &mut JNIEnv, value: JValueOwned) -> JniResult<Self> {
        value.z()
    }
}

impl Returned for String {
    fn read(env: &mut JNIEnv, value: JValueOwned) -> JniResult<Self> {
        Ok(env.get_string(&value.l()?.into())?.into())
    }
}

/// Blocks for as long as the method does. What it throws becomes the fault's detail.
pub fn call<T: Returned>(method: &str, signature: &str, arguments: &[Argument]) -> Result<T> {
    let context = ndk_context::android_context();
    #[expect(
        unsafe_code,
        reason = "tao stores the VM and a global reference before it starts the app, for good"
    )]
    let (vm, application) =
        unsafe { (JavaVM::from_raw(context.vm().cast()), JObject::from_raw(context.context().cast())) };
    let vm = vm.map_err(Fault::internal)?;
    let mut env = vm.attach_current_thread().map_err(Fault::internal)?;
    let outcome = env.with_local_frame(LOCAL_REFERENCES, |env| {
        match invoke(env, &application, method, signature, arguments) {
            Err(error) => explain(env, error).map(Err),
            Ok(value) => Ok(Ok(value)),
        }
    });
    outcome.map_err(Fault::internal)?.map_err(Fault::internal)
}

fn invoke<T: Returned>(
    env: &mut JNIEnv,
    object: &JObject,
    method: &str,
    signature: &str,
    arguments: &[Argument],
) -> JniResult<T> {
    let mut values = Vec::new();
    for argument in arguments {
        values.push(match *argument {
            Argument::Text(text) => JValueOwned::Object(env.new_string(text)?.into()),
            Argument::Bytes(bytes) => JValueOwned::Object(env.byte_array_from_slice(bytes)?.into()),
            Argument::Int(number) => JValueOwned::Int(number),
            Argument::Long(number) => JValueOwned::Long(number),
            Argument::Flag(flag) => JValueOwned::Bool(flag.into()),
        });
    }
    let values: Vec<_> = values.iter().map(JValueOwned::borrow).collect();
    let value = env.call_method(object, method, signature, &values)?;
    T::read(env, value)
}

/// Clears the exception. One that is left pending would end the app.
fn explain(env: &mut JNIEnv, error: Error) -> JniResult<String> {
    if !env.exception_check()? {
        return Ok(error.to_string());
    }
    let thrown = env.exception_occurred()?;
    env.exception_clear()?;
    let described = invoke(env, &thrown, "toString", "()Ljava/lang/String;", &[]);
    env.exception_clear()?;
    described
}
