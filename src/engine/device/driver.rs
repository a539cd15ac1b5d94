//! A card through wgpu, which finds the Vulkan, Metal or Direct3D driver when the program runs.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use wgpu::{BufferUsages, DeviceType};

use super::card::{Adapter, Buffer, Card, Failure, Kernel};

/// A dispatch has rows of so many workgroups, as in `common.wgsl`.
const GROUPS_IN_A_ROW: u32 = 32_768;
/// Work is submitted once it has this many workgroups, so that a desktop's watchdog never sees a long submission.
const GROUPS_PER_SUBMISSION: u32 = 4096;
/// A buffer grows by a quarter more than it needs, and has so many bytes besides.
const SPARE_BYTES: u64 = 4096;
const READBACK: Buffer = ("readback", 0);

struct Driver {
    device: wgpu::Device,
    queue: wgpu::Queue,
    encoder: wgpu::CommandEncoder,
    unsubmitted_groups: u32,
    kernels: HashMap<(&'static str, u32), wgpu::ComputePipeline>,
    buffers: HashMap<Buffer, wgpu::Buffer>,
    most_buffer_bytes: u64,
    most_bytes: u64,
    /// The first error that the device has reported, other than a lack of memory for a new buffer.
    lost: Arc<OnceLock<String>>,
}

/// The best adapter, whose buffers will take at most `memory`. A software one counts only if it is given
/// `software_memory`, which is then the limit too, since its buffers are the process's own.
pub(super) fn open_adapter(memory: u64, software_memory: Option<u64>) -> Result<Adapter, String> {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
        flags: wgpu::InstanceFlags::empty(),
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    });
    let options = wgpu::RequestAdapterOptions {
        power_preference: wgpu::PowerPreference::HighPerformance,
        ..Default::default()
    };
    let adapter = pollster::block_on(instance.request_adapter(&options))
        .map_err(|_| "no Vulkan, Metal or Direct3D 12 driver offers one")?;
    let info = adapter.get_info();
    let most_bytes = match info.device_type {
        DeviceType::Cpu => memory.min(software_memory.ok_or("there is only a software one")?),
        _ => memory,
    };
    let limits = adapter.limits();
    let most_buffer_bytes = limits.max_storage_buffer_binding_size.min(limits.max_buffer_size) & !255;
    let wanted = wgpu::DeviceDescriptor {
        required_features: wgpu::Features::IMMEDIATES,
        required_limits: limits,
        memory_hints: wgpu::MemoryHints::MemoryUsage,
        ..Default::default()
    };
    let (device, queue) = pollster::block_on(adapter.request_device(&wanted))
        .map_err(|cause| format!("{} cannot be used: {cause}", info.name))?;
    let lost = Arc::new(OnceLock::new());
    let [on_error, on_loss] = [(); 2].map(|()| Arc::clone(&lost));
    device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
        _ = on_error.set(error.to_string())
    }));
    device.set_device_lost_callback(move |_, cause| _ = on_loss.set(cause));
    let driver = Driver {
        encoder: device.create_command_encoder(&Default::default()),
        device,
        queue,
        unsubmitted_groups: 0,
        kernels: HashMap::new(),
        buffers: HashMap::new(),
        most_buffer_bytes,
        most_bytes,
        lost,
    };
    Ok(Adapter {
        card: Box::new(driver),
        name: info.name,
        most_buffer_bytes: most_buffer_bytes.min(most_bytes / super::BUFFERS_OF_A_LIST),
    })
}

impl Driver {
    fn check(&self) -> Result<(), Failure> {
        self.lost.get().map_or(Ok(()), |cause| {
            Err(Failure::Lost(
                cause.split_whitespace().collect::<Vec<_>>().join(" "),
            ))
        })
    }

    fn submit(&mut self) {
        let encoder = std::mem::replace(
            &mut self.encoder,
            self.device.create_command_encoder(&Default::default()),
        );
        self.queue.submit([encoder.finish()]);
        self.unsubmitted_groups = 0;
    }

    fn wait(&mut self) -> Result<(), Failure> {
        self.device
            .poll(wgpu::PollType::wait_indefinitely())
            .map_err(|cause| Failure::Lost(cause.to_string()))?;
        self.check()
    }

    fn compile(&self, source: String) -> wgpu::ComputePipeline {
        let module = self.device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: None,
            source: wgpu::ShaderSource::Wgsl(source.into()),
        });
        self.device
            .create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: None,
                layout: None,
                module: &module,
                entry_point: None,
                compilation_options: wgpu::PipelineCompilationOptions {
                    zero_initialize_workgroup_memory: false,
                    ..Default::default()
                },
                cache: None,
            })
    }
}

impl Card for Driver {
    fn reserve(&mut self, buffer: Buffer, bytes: u64) -> Result<(), Failure> {
        if self.buffers.get(&buffer).is_some_and(|old| old.size() >= bytes) {
            return Ok(());
        }
        // The old buffer is freed only once the work that uses it is done.
        if self.buffers.remove(&buffer).is_some() {
            self.submit();
            self.wait()?;
        }
        let size = (bytes + bytes / 4 + SPARE_BYTES)
            .next_multiple_of(256)
            .min(self.most_buffer_bytes);
        if size < bytes || size + self.buffers.values().map(wgpu::Buffer::size).sum::<u64>() > self.most_bytes
        {
            return Err(Failure::OutOfMemory);
        }
        let usage = BufferUsages::COPY_DST
            | if buffer == READBACK {
                BufferUsages::MAP_READ
            } else {
                BufferUsages::STORAGE | BufferUsages::COPY_SRC
            };
        let scope = self.device.push_error_scope(wgpu::ErrorFilter::OutOfMemory);
        let new = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size,
            usage,
            mapped_at_creation: false,
        });
        if pollster::block_on(scope.pop()).is_some() {
            return Err(Failure::OutOfMemory);
        }
        self.buffers.insert(buffer, new);
        self.check()
    }

    fn release(&mut self) {
        self.submit();
        self.buffers.clear();
        // A device that is lost says so at its next use.
        let _ = self.wait();
    }

    fn swap(&mut self, a: Buffer, b: Buffer) {
        if let [Some(first), Some(second)] = self.buffers.get_disjoint_mut([&a, &b]) {
            std::mem::swap(first, second);
        }
    }

    fn write(&mut self, buffer: Buffer, first: usize, words: &[u32]) -> Result<(), Failure> {
        self.reserve(buffer, 4 * (first + words.len()) as u64)?;
        // A write goes before all the work that is not submitted yet.
        self.submit();
        self.queue.write_buffer(
            &self.buffers[&buffer],
            4 * first as u64,
            bytemuck::cast_slice(words),
        );
        self.check()
    }

    fn zero(&mut self, buffer: Buffer, words: Range<usize>) -> Result<(), Failure> {
        self.reserve(buffer, 4 * words.end as u64)?;
        self.encoder.clear_buffer(
            &self.buffers[&buffer],
            4 * words.start as u64,
            Some(4 * words.len() as u64),
        );
        Ok(())
    }

    fn run(
        &mut self,
        kernel: Kernel<'_>,
        groups: u32,
        arguments: &[u32],
        buffers: &[Buffer],
    ) -> Result<(), Failure> {
        let key = (kernel.name, kernel.variant);
        if !self.kernels.contains_key(&key) {
            self.kernels.insert(key, self.compile((kernel.source)()));
        }
        self.check()?;
        let pipeline = &self.kernels[&key];
        let entry = |(binding, buffer)| wgpu::BindGroupEntry {
            binding,
            resource: self.buffers[buffer].as_entire_binding(),
        };
        let entries: Vec<_> = (0..).zip(buffers).map(entry).collect();
        let bound = self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &pipeline.get_bind_group_layout(0),
            entries: &entries,
        });
        let mut pass = self.encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &bound, &[]);
        pass.set_immediates(0, bytemuck::cast_slice(arguments));
        pass.dispatch_workgroups(groups.min(GROUPS_IN_A_ROW), groups.div_ceil(GROUPS_IN_A_ROW), 1);
        drop(pass);
        self.unsubmitted_groups += groups;
        if self.unsubmitted_groups >= GROUPS_PER_SUBMISSION {
            self.submit();
        }
        Ok(())
    }

    fn read(&mut self, buffer: Buffer, words: usize) -> Result<Vec<u32>, Failure> {
        let bytes = 4 * words as u64;
        self.reserve(READBACK, bytes)?;
        let readback = self.buffers[&READBACK].clone();
        self.encoder
            .copy_buffer_to_buffer(&self.buffers[&buffer], 0, &readback, 0, bytes);
        self.submit();
        // A failure to map shows when the range is asked for.
        readback.map_async(wgpu::MapMode::Read, .., drop);
        self.wait()?;
        let view = readback
            .get_mapped_range(..)
            .map_err(|cause| Failure::Lost(cause.to_string()))?;
        let values = bytemuck::cast_slice(&view)[..words].to_vec();
        drop(view);
        readback.unmap();
        Ok(values)
    }
}
